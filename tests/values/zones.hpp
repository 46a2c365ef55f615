#pragma once

#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace tallyho::testing {

// Rules rather than names, so that no zone files are needed.
constexpr const char* kBerlin = "CET-1CEST,M3.5.0,M10.5.0/3";
constexpr const char* kHavana = "CST5CDT,M3.2.0/0,M11.1.0/1";  // Its clock changes at midnight.
constexpr const char* kKathmandu = "NPT-5:45";
constexpr int64_t kEleven = 1'706'742'000;  // 2024-01-31T23:00:00Z

inline void use_zone(const char* rule) {
  setenv("TZ", rule, 1);
  tzset();
}

}  // namespace tallyho::testing
