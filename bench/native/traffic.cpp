#include "traffic.hpp"

#include <array>

#include "text.hpp"

namespace bench {
namespace {

using namespace std::string_view_literals;

constexpr uint64_t kClients = 200'000;
constexpr uint64_t kHour = 3600;
constexpr uint64_t kDay = 24 * kHour;

constexpr std::array kSections{"/products/"sv, "/blog/"sv, "/api/v1/users/"sv, "/docs/"sv, "/Wiki/"sv};
constexpr std::array kExtensions{".js"sv, ".css"sv, ".png"sv, ".jpg"sv, ".woff2"sv};
constexpr std::array kMethods{"POST"sv, "HEAD"sv, "PUT"sv, "OPTIONS"sv, "DELETE"sv};
constexpr std::array<uint64_t, 10> kStatuses{304, 404, 301, 302, 500, 206, 403, 502, 499, 503};
constexpr std::array kReferers{"-"sv, "https://www.example.com/"sv, "https://search.example.org/?q=shop"sv,
                               "https://www.example.com/products/index.html"sv,
                               "https://news.example.net/item?id=39481726"sv};

// What stands before and after the version number.
constexpr std::array<std::array<std::string_view, 2>, 7> kAgents{{
    {"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/",
     ".0.0.0 Safari/537.36"},
    {"Mozilla/5.0 (X11; Linux x86_64; rv:109.0) Gecko/20100101 Firefox/", ".0"},
    {"Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
     "Mobile/15E",
     " Safari/604.1"},
    {"Mozilla/5.0 (compatible; ExampleBot/2.", "; +https://example.org/bot.html)"},
    {"Mozilla/5.0 (Linux; Android 14; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/",
     ".0.0.0 Mobile Safari/537.36"},
    {"curl/7.", ".1"},
    {"python-requests/2.", ".0"},
}};

std::string make_address(Random& random) {
  std::string address;
  if (random.percent(5)) {
    address = "2001:db8";
    for (int group = 0; group < 6; ++group) put(address, ":", Digits{random.below(1 << 16), 0, 16});
  } else {
    put(address, random.between(1, 223));
    for (int part = 0; part < 3; ++part) put(address, ".", random.below(256));
  }
  return address;
}

std::string make_url(Random& random, const Vocabulary& words, uint64_t rank) {
  std::string url;
  const uint64_t kind = random.below(10);
  if (kind < 3) {
    url = "/static/";
    words.put_word(url, rank);
    url += random.favour(kExtensions);
    return url;
  }
  url = random.favour(kSections);
  if (kind < 6) {
    put(url, 1000 + rank * 37, "/");
    words.put_word(url, random.below(20));
  } else {
    words.put_word(url, random.below(200));
    url += '/';
    words.put_word(url, rank);
  }
  if (random.percent(20)) put(url, "?page=", random.between(1, 40));
  if (url.contains('?') && random.percent(30)) {
    put(url, "&session=", Digits{random.next(), 16, 16});
  }
  return url;
}

// From `least` to `least << doublings`, with each doubling as likely as the next.
uint64_t heavy_tailed(Random& random, uint64_t least, uint64_t doublings) {
  const uint64_t floor = least << random.below(doublings);
  return floor + random.below(floor);
}

Digits day(const Request& request) { return {request.second / kDay + 1, 2}; }

void put_clock(std::string& out, const Request& request) {
  const uint64_t second = request.second % kDay;
  put(out, Digits{second / kHour, 2}, ":", Digits{second / 60 % 60, 2}, ":", Digits{second % 60, 2});
}

void put_iso_time(std::string& out, const Request& request) {
  put(out, "2025-03-", day(request), "T");
  put_clock(out, request);
  out += 'Z';
}

void put_duration(std::string& out, const Request& request) {
  put(out, request.milliseconds / 1000, ".", Digits{request.milliseconds % 1000, 3});
}

}  // namespace

Traffic::Traffic(Random random, uint64_t pages)
    : random_(random), choose_client_(kClients), choose_page_(pages), clients_(kClients), pages_(pages) {
  const Vocabulary words(random_.fork(0));
  for (Client& client : clients_) {
    client.ip = make_address(random_);
    if (random_.percent(3)) words.put_word(client.user, random_.below(kClients));
    if (client.user.empty()) client.user = "-";
    const auto& [before, after] = random_.favour(kAgents);
    put(client.agent, before, random_.between(80, 135), after);
  }
  for (uint64_t rank = 0; rank < pages; ++rank) {
    pages_[rank] = {make_url(random_, words, rank), heavy_tailed(random_, 200, 10)};
  }
}

Request Traffic::next(double progress) {
  const Client& client = clients_[choose_client_(random_)];
  // Crawlers reach every page, however unpopular.
  const Page& page = pages_[random_.percent(10) ? random_.below(pages_.size()) : choose_page_(random_)];
  const uint64_t status = random_.percent(80) ? 200 : random_.favour(kStatuses);
  const uint64_t size = status == 200 ? page.bytes : 150;
  return {.ip = client.ip,
          .user = client.user,
          .method = random_.percent(88) ? "GET" : random_.favour(kMethods),
          .url = page.url,
          .referer = random_.favour(kReferers),
          .agent = client.agent,
          .status = status,
          .bytes = status == 304 ? 0 : size + random_.below(size / 8),
          .milliseconds = heavy_tailed(random_, 1, 12),
          .second = static_cast<uint64_t>(progress * (7 * kDay - 2)) + random_.below(2)};
}

void put_combined(std::string& out, const Request& request) {
  put(out, request.ip, " - ", request.user, " [", day(request), "/Mar/2025:");
  put_clock(out, request);
  put(out, " +0000] \"", request.method, " ", request.url, " HTTP/1.1\" ", request.status, " ", request.bytes,
      " \"", request.referer, "\" \"", request.agent, "\"");
}

void put_json(std::string& out, const Request& request) {
  out += R"({"ts":")";
  put_iso_time(out, request);
  put(out, R"(","request":{"ip":")", request.ip, R"(","method":")", request.method, R"(","uri":")",
      request.url, R"(","agent":")", request.agent, R"("},"status":)", request.status, R"(,"bytes":)",
      request.bytes, R"(,"duration":)");
  put_duration(out, request);
  out += '}';
}

void put_csv(std::string& out, const Request& request) {
  put_iso_time(out, request);
  put(out, ",", request.ip, ",", request.method, ",", request.url, ",", request.status, ",", request.bytes,
      ",");
  put_duration(out, request);
  put(out, ",\"", request.agent, "\"");
}

void put_logfmt(std::string& out, const Request& request) {
  out += "time=";
  put_iso_time(out, request);
  const std::string_view quote = !request.url.contains('=') ? "" : "\"";
  put(out, " ip=", request.ip, " method=", request.method, " url=", quote, request.url, quote,
      " status=", request.status, " bytes=", request.bytes, " duration=");
  put_duration(out, request);
  put(out, " agent=\"", request.agent, "\"");
}

}  // namespace bench
