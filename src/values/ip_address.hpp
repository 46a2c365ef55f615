// IPv4 and IPv6 addresses, and sets of subnets.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace tallyho {

// An IPv4 address is held as IPv6 maps it, in ::ffff:0:0/96.
using IpAddress = __uint128_t;

// An address and nothing else.
std::optional<IpAddress> parse_ip_address(std::string_view text);

// An address as logs write it, perhaps with brackets, a zone and a port, or with Java's slash in front.
std::optional<IpAddress> read_logged_address(std::string_view text);

class SubnetSet {
 public:
  // Adds an address, or a subnet such as 192.0.2.0/24. Returns false if the text is neither, and throws a
  // usage error for a prefix that is too long.
  bool add(std::string_view text);
  // Call it between the last add() and the first contains().
  void seal();

  bool empty() const { return ranges_.empty(); }
  bool contains(IpAddress address) const;
  size_t memory() const { return ranges_.capacity() * sizeof(Range); }

 private:
  struct Range {
    IpAddress first;
    IpAddress last;
  };

  std::vector<Range> ranges_;  // Once sealed, they are in order and do not overlap.
};

}  // namespace tallyho
