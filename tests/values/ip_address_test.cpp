#include "values/ip_address.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>

#include <random>

#include "base/fail.hpp"

namespace tallyho::testing {
namespace {

bool is_in(std::string_view logged, std::initializer_list<std::string_view> subnets) {
  SubnetSet set;
  for (const std::string_view subnet : subnets) EXPECT_TRUE(set.add(subnet)) << subnet;
  set.seal();
  const std::optional<IpAddress> address = read_logged_address(logged);
  return address && set.contains(*address);
}

TEST(IpAddress, ReadsIpv6AsLibcDoes) {
  constexpr std::array kPieces{"0:", "1:", "fFfF:", "db8:", ":", "::", "a", "12345", "192.0.2.1", "g"};
  std::mt19937 random(1);
  size_t valid = 0;
  for (int round = 0; round < 30'000; ++round) {
    std::string text;
    for (size_t left = random() % 8; left > 0; --left) text += kPieces[random() % (round % 2 == 0 ? 4 : 7)];
    text += concat(random() % 4 == 0 ? ":" : "", kPieces[random() % kPieces.size()]);
    if (!text.contains(':')) continue;
    std::array<uint8_t, 16> bytes{};
    std::optional<IpAddress> expected;
    if (inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1) {
      ++valid;
      for (const uint8_t byte : bytes) expected = expected.value_or(0) << 8 | byte;
    }
    ASSERT_TRUE(parse_ip_address(text) == expected) << text;
  }
  EXPECT_GT(valid, 1000U);
}

TEST(IpAddress, IsFoundAsLogsWriteIt) {
  for (const std::string_view text :
       {"192.0.2.1", "192.0.2.1:443", "/192.0.2.1:50010", "192.0.2.1#53", "[192.0.2.1]", "::ffff:192.0.2.1",
        "::ffff:c000:201", "[::ffff:192.0.2.1]:80", "::ffff:192.0.2.1:80", "fe80::1%eth0",
        "[fe80::1%25eth0]:80", "FE80:0:0:0:0:0:0:1", "fe80::1:54321"}) {
    EXPECT_TRUE(is_in(text, {"192.0.2.1", "fe80::1"})) << text;
  }
  for (const std::string_view text :
       {"", "-", "192.0.2", "192.0.2.1.5", "192.0.2.256", "192.0.2.1:", "[::1", "a:80"}) {
    EXPECT_FALSE(is_in(text, {"0.0.0.0/0", "::/0"})) << text;
  }
}

TEST(SubnetSet, EndsWhereItsPrefixesDo) {
  const std::initializer_list<std::string_view> subnets{"10.1.0.0/16", "10.9.9.9/8", "192.0.2.4/31",
                                                        "2001:db8::/33"};
  for (const std::string_view text :
       {"10.0.0.0", "10.255.255.255", "192.0.2.4", "192.0.2.5", "2001:db8:7fff::"}) {
    EXPECT_TRUE(is_in(text, subnets)) << text;
  }
  for (const std::string_view text :
       {"9.255.255.255", "11.0.0.0", "192.0.2.3", "192.0.2.6", "2001:db8:8000::"}) {
    EXPECT_FALSE(is_in(text, subnets)) << text;
  }
}

TEST(SubnetSet, KeepsTheVersionsApart) {
  EXPECT_TRUE(is_in("ff02::1", {"::/0"}));
  EXPECT_FALSE(is_in("192.0.2.1", {"::/0"}));
  EXPECT_FALSE(is_in("::1", {"0.0.0.0/0"}));
  EXPECT_TRUE(is_in("192.0.2.1", {"::ffff:192.0.2.0/120"}));
}

}  // namespace
}  // namespace tallyho::testing
