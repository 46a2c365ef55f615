#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

const Reading kAccess{.format = Format::access};

TEST(Access, Clients) {
  for (const auto& [client, values] : std::initializer_list<std::pair<std::string, std::string>>{
           {"192.0.2.1 - -", "~|192.0.2.1|-"},
           {"192.0.2.1:5000 - \"\"", "~|192.0.2.1|\"\""},
           {"\0\0\0::1 - a [b] c"s, "~|::1|a [b] c"},
           {"::ffff:192.0.2.1 - a - b", "~|::ffff:192.0.2.1|a - b"},
           {"192.0.2.1 - a] \\\" [", "~|192.0.2.1|a] \\\" ["},
           {"client.example ident bob", "~|client.example|bob"},
           {"unix: - -", "~|unix:|-"},
           {"192.0.2.1", "~|192.0.2.1|~"},
           {"192.0.2.1, 192.0.2.2 - -", "~|192.0.2.1|-"},
           {"\"192.0.2.1, 192.0.2.2\" 192.0.2.3 - -", "~|192.0.2.1|-"},
           {"\"-\" 192.0.2.3 - -", "~|192.0.2.3|-"},
           {"example.com:443 2001:db8::1 - -", "example.com:443|2001:db8::1|-"},
           {"example.com 192.0.2.1 192.0.2.2 - bob", "example.com|192.0.2.1|bob"},
           {"192.0.2.9 localhost, localhost - -", "192.0.2.9|localhost|-"},
           {"\uFEFF192.0.2.1 - -", "~|192.0.2.1|-"},
           {"192.0.2.1 , 192.0.2.2 - -", "~|192.0.2.1|-"},
           {"192.0.2.1 (192.0.2.2, 192.0.2.3) - -", "~|192.0.2.1|-"},
           {"192.0.2.1 (192.0.2.2) - -", "~|192.0.2.1|-"},
           {"192.0.2.1 (192.0.2.2) bob", "~|192.0.2.1|bob"},
           {"192.0.2.1 (-) - -", "~|192.0.2.1|-"},
           {"192.0.2.1, 192.0.2.2 (192.0.2.3) - -", "~|192.0.2.1|-"},
           {"- (192.0.2.3) - -", "-|192.0.2.3|-"},
           {"example.com 192.0.2.1 (192.0.2.2) - -", "example.com|192.0.2.1|-"},
           {"192.0.2.9 192.0.2.1, 192.0.2.2 -", "192.0.2.9|192.0.2.1|-"},
           {"192.0.2.9 192.0.2.1 -", "192.0.2.9|192.0.2.1|-"},
           {"192.0.2.9 \"192.0.2.1\" bob", "192.0.2.9|192.0.2.1|bob"},
           {"192.0.2.9 [192.0.2.1, 192.0.2.2] - -", "192.0.2.9|192.0.2.1|-"},
           {"192.0.2.9 \"-\" - -", "~|192.0.2.9|-"},
           {"192.0.2.9 [-] - -", "~|192.0.2.9|-"},
           {"192.0.2.9 - - bob", "~|192.0.2.9|bob"},
           {"Oct 10 13:55:36 web nginx: 192.0.2.1 - -", "~|192.0.2.1|-"},
       }) {
    expect_values("vhost ip user", kAccess, concat(client, ' ', kTime, " \"GET / HTTP/1.1\" 200 5"),
                  {values});
  }
}

TEST(Access, Addresses) {
  for (const auto& [logged, address] : std::initializer_list<std::pair<std::string, std::string>>{
           {"[::1]:80", "::1"},
           {"[fe80::1%eth0]", "fe80::1%eth0"},
           {"fe80::1%eth0:80", "fe80::1%eth0"},
           {"1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7:8"},
           {"1:2:3:4:5:6:7:8:80", "1:2:3:4:5:6:7:8"},
           {"2001:db8::1:8080", "2001:db8::1:8080"},
           {"2001:db8::1:50718", "2001:db8::1"},
           {"::ffff:192.0.2.1:80", "::ffff:192.0.2.1"},
           {"unknown, [::1]:80,192.0.2.1", "::1"},
           {"192.0.2.1;192.0.2.2", "192.0.2.1"},
           {"\x1B[0;32m192.0.2.1", "192.0.2.1"},
           {"unknown", "unknown"},
           {"-", "-"},
           {"proto=http;for=192.0.2.1;by=192.0.2.2", "192.0.2.1"},
           {R"(For=\x22[::1]:80\x22, for=192.0.2.1)", "::1"},
       }) {
    expect_values("ip", kAccess, concat(logged, " - - ", kTime, " \"-\" 200 5"), {address});
    expect_values("ip", {.log_format = "$http_x_forwarded_for $host"}, logged + " h", {address});
  }
}

TEST(Access, Requests) {
  for (const auto& [request, values] : std::initializer_list<std::pair<std::string, std::string>>{
           {"GET /a?b=c?d HTTP/1.1", "GET|/a?b=c?d|/a|b=c?d|HTTP/1.1"},
           {"GET /a b HTTP/2", "GET|/a b|/a b||HTTP/2"},
           {"GET  /a  HTTP/1.0", "GET|/a|/a||HTTP/1.0"},
           {"GET /", "GET|/|/||"},
           {"M-SEARCH * HTTP/1.1", "M-SEARCH|*|*||HTTP/1.1"},
           {"get / RTSP/1.0", "get|/|/||RTSP/1.0"},
           {R"(GET /\" 404 \\)", R"(GET|/\" 404 \\|/\" 404 \\||)"},
           {"GET /a\"b HTTP/1.1", "GET|/a\"b|/a\"b||HTTP/1.1"},
           {"", "||||"},
           {"-", "||||"},
           {"hello world", "||||"},
           {R"(\x16\x03 \x01)", "||||"},
       }) {
    expect_values("method url path query protocol", kAccess, hit(request), {values});
  }
}

TEST(Access, Tails) {
  for (const auto& [tail, values] : std::initializer_list<std::pair<std::string, std::string>>{
           {"408", "408|~|~|~"},
           {"200 -", "200|-|~|~"},
           {R"(200 5 "" "")", "200|5||"},
           {R"(200 5 "r \"x\"" "a\\" "extra" rt=1)", R"(200|5|r \"x\"|a\\)"},
           {R"(200 5 "-" "cut sho)", "200|5|-|cut sho"},
           {R"(200 5 "cut)", "200|5|cut|~"},
           {"20", "bad"},
           {"2000 5", "bad"},
       }) {
    expect_values("status bytes http_referer agent", kAccess, hit("GET /", tail), {values});
  }
}

TEST(Access, TimesAndLinesThatAreNoRecords) {
  expect_values("@ 1", kAccess,
                hit("-") +
                    "a - - [2000-10-10T13:55:36+02:00] \"-\" 200\n"
                    "b - - 2000-10-10T13:55:36.123Z \"-\" 200\n \n"
                    "c - - [notice] \"-\" 200\nrestarting\n" +
                    hit("GET /").substr(0, 47),
                {"10/Oct/2000:13:55:36 -0700|192.0.2.1", "2000-10-10T13:55:36+02:00|a",
                 "2000-10-10T13:55:36.123Z|b", "bad", "bad", "bad"});
}

bool is_identifier(const std::string& segment) {
  std::string shape = segment;
  std::ranges::replace_if(shape, [](unsigned char byte) { return std::isxdigit(byte) != 0; }, 'f');
  return (!segment.empty() && segment.find_first_not_of("0123456789") == std::string::npos) ||
         (shape.size() >= 16 && shape == std::string(shape.size(), 'f')) ||
         shape == "ffffffff-ffff-ffff-ffff-ffffffffffff";
}

TEST(Access, Routes) {
  const Lines pieces{"/", "/", "/", "1", "aB09cdef", "x", "-", "123e4567-e89b-12d3-a456-426614174000"};
  expect_model("route", {.log_format = "$uri"}, pieces, [](const std::string& path) {
    std::string route;
    for (const std::string& segment : split_at(path, '/')) {
      route += concat('/', is_identifier(segment) ? ":id" : segment);
    }
    return route.substr(1);
  });
}

}  // namespace
}  // namespace tallyho::testing
