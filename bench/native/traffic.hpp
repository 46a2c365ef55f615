// A web site's requests, and the ways that servers write them down.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "random.hpp"

namespace bench {

struct Request {
  std::string_view ip, user, method, url, referer, agent;
  uint64_t status = 0;
  uint64_t bytes = 0;
  uint64_t milliseconds = 0;  // Taken to answer.
  uint64_t second = 0;        // Since the start of March 2025.
};

// Clients and pages are both chosen by Zipf's law. Requests span a week, nearly in order of time.
class Traffic {
 public:
  Traffic(Random random, uint64_t pages);

  // `progress` runs from 0 to 1 over the week.
  Request next(double progress);

 private:
  struct Client {
    std::string ip, user, agent;
  };
  struct Page {
    std::string url;
    uint64_t bytes = 0;
  };

  Random random_;
  Zipf choose_client_, choose_page_;
  std::vector<Client> clients_;
  std::vector<Page> pages_;
};

inline constexpr std::string_view kCsvHeader = "time,ip,method,url,status,bytes,duration,agent";

// Each appends one record, without its line end.
void put_combined(std::string& out, const Request& request);
void put_json(std::string& out, const Request& request);
void put_csv(std::string& out, const Request& request);
void put_logfmt(std::string& out, const Request& request);

}  // namespace bench
