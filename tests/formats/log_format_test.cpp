#include <gtest/gtest.h>

#include "formats/reading.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

TEST(LogFormat, TakesFormatsAsTheyArePasted) {
  const std::string line = concat("192.0.2.1 - a [b] c ", kTime, R"( "GET /a?b HTTP/1.1" 404 "x \"y\"")");
  for (const char* format : {
           R"($remote_addr - $remote_user [$time_local] "$request" $status "${http_user_agent}")",
           ("log_format main escape=default '$remote_addr - $remote_user [$time_local] ' # who's there\n"
            "    '\"$request\" $status \"$http_user_agent\"';"),
           R"('$remote_addr - $remote_user [$time_local] ' '"$request" $status "$http_user_agent"')",
           R"(%h %l %u %t "%r" %>s "%{User-Agent}i")",
           R"(%a %l %u %t \"%m %U%q %H\" %s \"%!200{User-agent}i\")",
           R"("%h %l %u %t \"%r\" %>s \"%{User-Agent}i\"")",
           "LogFormat \"%h %l %u %t \\\n\\\"%r\\\" %>s \\\"%{User-Agent}i\\\"\" combined",
       }) {
    SCOPED_TRACE(format);
    expect_values("ip user @ method path query status agent 1", {.log_format = format}, line + "\n\nother\n",
                  {R"(192.0.2.1|a [b] c|10/Oct/2000:13:55:36 -0700|GET|/a|b|404|x \"y\"|192.0.2.1)", "bad"});
  }
}

TEST(LogFormat, FindsWhereValuesEnd) {
  for (const auto& [format, fields, line, values] : std::initializer_list<std::array<std::string, 4>>{
           {"$upstream_response_time $host", "upstream_response_time vhost", "0.1, 0.2 : - h",
            "0.1, 0.2 : -|h"},
           {"$http_x_forwarded_for $host", "ip $host", "192.0.2.1, 192.0.2.2 h", "192.0.2.1|h"},
           {"$http_user_agent $request_time", "agent request_time", "Mac OS 10_15 (X) 0.5",
            "Mac OS 10_15 (X)|0.5"},
           {"$request $host", "url host", "GET /a HTTP/1.1 h", "/a|h"},
           {"$request $host", "url host", "- h", "|h"},
           {"$scheme://$host$request_uri", "host path", "https://h/a?b", "h|/a"},
           {"$a$b $c", "a$b c", "xy z", "xy|z"},
           {R"("$request"\t$msec)", "method @", "\"GET /\"\t17.5", "GET|17.5"},
           {"%{%Y-%m-%d %T}t %D %T 100%% %k", "@ %D %T %k", "2000-10-10 13:55:36 7 0 100% 2",
            "2000-10-10 13:55:36|7|0|2"},
           {"$status $body_bytes_sent", "bytes", "200 5 appended later", "5"},
           {"$status $body_bytes_sent", "status", "200 five", "bad"},
           {"$host [$time_local]", "host", "h [yesterday]", "bad"},
       }) {
    expect_values(fields, {.log_format = format}, line, {values});
  }
}

TEST(LogFormat, RefusesWhatItCannotRead) {
  for (const auto& [format, message] :
       std::initializer_list<std::array<std::string, 2>>{{"combined", "no variable"},
                                                         {"${host", "brace"},
                                                         {"%h %{Referer", "directive"},
                                                         {"log_format x '$host", "quote"},
                                                         {R"($host\n$uri)", "one line"}}) {
    const formats::Request request = asking("", {.log_format = format});
    expect_error(Error::Kind::usage, message, [&] { formats::check_request(request); });
  }
}

}  // namespace
}  // namespace tallyho::testing
