#include "values/ip_address.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/fail.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

constexpr IpAddress kFirstIpv4 = IpAddress{0xFFFF} << 32;
constexpr IpAddress kLastIpv4 = kFirstIpv4 | UINT32_MAX;

// Takes an address off the front of the text.
std::optional<IpAddress> take_ipv4(std::string_view& text) {
  uint32_t address = 0;
  size_t at = 0;
  for (int part = 0; part < 4; ++part) {
    if (part != 0 && (at == text.size() || text[at++] != '.')) return std::nullopt;
    const size_t start = at;
    uint32_t value = 0;
    for (; at < text.size() && is_digit(text[at]); ++at) {
      value = value * 10 + static_cast<uint32_t>(text[at] - '0');
    }
    if (at == start || at > start + 3 || value > 255) return std::nullopt;
    address = address << 8 | value;
  }
  text.remove_prefix(at);
  return kFirstIpv4 | address;
}

// Groups of 16 bits with a colon between them, of which the last two may be written as IPv4.
struct Ipv6Groups {
  IpAddress bits = 0;
  size_t count = 0;
};

std::optional<Ipv6Groups> parse_ipv6_groups(std::string_view text, bool is_last) {
  Ipv6Groups groups;
  while (!text.empty()) {
    if (groups.count != 0 && !text.starts_with(':')) return std::nullopt;
    text.remove_prefix(groups.count != 0 ? 1 : 0);
    if (const std::optional<IpAddress> ipv4 = take_ipv4(text)) {
      if (!is_last || !text.empty()) return std::nullopt;
      return Ipv6Groups{groups.bits << 32 | static_cast<uint32_t>(*ipv4), groups.count + 2};
    }
    uint16_t group = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + std::min<size_t>(text.size(), 4), group, 16);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    groups = {groups.bits << 16 | group, groups.count + 1};
  }
  return groups;
}

std::optional<IpAddress> parse_ipv6(std::string_view text) {
  const size_t gap = text.find("::");
  const std::optional<Ipv6Groups> front = parse_ipv6_groups(text.substr(0, gap), gap == text.npos);
  if (!front) return std::nullopt;
  if (gap == text.npos) return front->count == 8 ? std::optional(front->bits) : std::nullopt;
  const std::optional<Ipv6Groups> back = parse_ipv6_groups(text.substr(gap + 2), true);
  if (!back || front->count + back->count > 7) return std::nullopt;
  return (front->count == 0 ? 0 : front->bits << 16 * (8 - front->count)) | back->bits;
}

// BIND puts a # before the port.
bool is_port_or_nothing(std::string_view text) {
  Scanner port(text);
  return port.done() || (port.one_of(":#") != 0 && !port.digits(5).empty() && port.done());
}

std::optional<IpAddress> parse_ipv6_with_zone(std::string_view text) {
  return parse_ipv6(text.substr(0, text.find('%')));
}

}  // namespace

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  const std::optional<IpAddress> ipv4 = take_ipv4(text);
  if (!ipv4) return parse_ipv6(text);
  return text.empty() ? ipv4 : std::nullopt;
}

std::optional<IpAddress> read_logged_address(std::string_view text) {
  if (text.starts_with('/')) text.remove_prefix(1);
  if (const std::optional<IpAddress> ipv4 = take_ipv4(text)) {
    return is_port_or_nothing(text) ? ipv4 : std::nullopt;
  }
  if (text.starts_with('[')) {
    const size_t close = text.find(']');
    if (close == text.npos || !is_port_or_nothing(text.substr(close + 1))) return std::nullopt;
    text = text.substr(1, close - 1);
    return parse_ip_address(text.substr(0, text.find('%')));
  }
  // Without brackets, digits behind the last colon are a port only if they cannot be the last group.
  if (const std::optional<IpAddress> ipv6 = parse_ipv6_with_zone(text)) return ipv6;
  const size_t port = text.find_last_of(":#");
  if (port == text.npos || !is_port_or_nothing(text.substr(port))) return std::nullopt;
  return parse_ipv6_with_zone(text.substr(0, port));
}

bool SubnetSet::add(std::string_view text) {
  const size_t slash = text.find('/');
  const std::optional<IpAddress> address = parse_ip_address(text.substr(0, slash));
  if (!address) return false;
  const unsigned width = text.find(':') < slash ? 128 : 32;
  unsigned prefix = width;
  if (slash != text.npos) {
    const std::string_view digits = text.substr(slash + 1);
    if (!std::ranges::all_of(digits, is_digit)) return false;
    if (std::from_chars(digits.begin(), digits.end(), prefix).ec != std::errc() || prefix > width) {
      fail_usage("bad subnet ", quote(text), ": expected 0 to ", width, " after the slash");
    }
  }
  const IpAddress hosts = prefix == width ? 0 : ~IpAddress{0} >> (128 - (width - prefix));
  const Range range{*address & ~hosts, *address | hosts};
  if (range.first < kFirstIpv4 && range.last >= kLastIpv4) {  // As ::/0, which means no IPv4 address.
    ranges_.push_back({range.first, kFirstIpv4 - 1});
    if (range.last > kLastIpv4) ranges_.push_back({kLastIpv4 + 1, range.last});
  } else {
    ranges_.push_back(range);
  }
  return true;
}

void SubnetSet::seal() {
  std::ranges::sort(ranges_, {}, &Range::first);
  size_t kept = 0;
  for (const Range range : ranges_) {
    if (kept == 0 || range.first > ranges_[kept - 1].last) ranges_[kept++] = range;
    ranges_[kept - 1].last = std::max(ranges_[kept - 1].last, range.last);
  }
  ranges_.resize(kept);
  ranges_.shrink_to_fit();
}

bool SubnetSet::contains(IpAddress address) const {
  const auto found = std::ranges::lower_bound(ranges_, address, {}, &Range::last);
  return found != ranges_.end() && found->first <= address;
}

}  // namespace tallyho
