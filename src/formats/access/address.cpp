#include "formats/access/address.hpp"

#include <algorithm>
#include <cstdint>

#include "formats/strings.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

// The bytes that stand around and between addresses. A backslash starts an escaped quote.
constexpr auto kAddressBounds = byte_set(" \t,\"'()]\\");

bool bounds_address(char byte) { return kAddressBounds[static_cast<uint8_t>(byte)]; }
bool is_placeholder(std::string_view word) { return word.empty() || word == "-" || word == "unknown"; }
size_t count_of(std::string_view text, char byte) {
  return static_cast<size_t>(std::ranges::count(text, byte));
}

std::string_view take_entry(std::string_view& list) {
  while (!list.empty() && (bounds_address(list[0]) || list[0] == '[')) {
    list.remove_prefix(list.starts_with("\\x22") ? 4 : 1);
  }
  const std::string_view entry =
      take_front(list, static_cast<size_t>(std::ranges::find_if(list, bounds_address) - list.begin()));
  const size_t semicolon = entry.find(';');
  const bool goes_on = semicolon != std::string_view::npos && is_numeric_address(entry.substr(0, semicolon));
  return goes_on ? entry.substr(0, semicolon) : entry;
}

// Without brackets, digits behind an IPv6 address are a port only if they cannot be its last group.
std::string_view without_port(std::string_view address) {
  const size_t colon = address.rfind(':');
  if (colon == std::string_view::npos) return address;
  const std::string_view host = address.substr(0, colon);
  const std::string_view port = address.substr(colon + 1);
  if (host.empty() || port.empty() || !std::ranges::all_of(port, is_digit)) return address;
  const size_t colons = count_of(host, ':');
  const bool is_port = colons == 0 || port.size() > 4 || count_of(host, '.') + count_of(host, '%') != 0 ||
                       (colons == kColonsInFullAddress && !host.ends_with(':'));
  return is_port ? host : address;
}

// The parameter behind the first "for=" of a Forwarded header (RFC 7239), or all of another list.
std::string_view from_forwarded_for(std::string_view list) {
  for (size_t sign = list.find('=', 3); sign != std::string_view::npos; sign = list.find('=', sign + 1)) {
    if (equal_ignoring_case(list.substr(sign - 3, 3), "for")) {
      return list.substr(sign + 1, list.find(';', sign) - sign - 1);
    }
  }
  return list;
}

}  // namespace

std::string_view first_listed_address(std::string_view list) {
  const std::string_view entries = from_forwarded_for(list);
  std::string_view rest = entries;
  const std::string_view first = take_entry(rest);
  std::string_view entry = first;
  while (is_placeholder(entry) && !rest.empty() && entries.size() == list.size()) entry = take_entry(rest);
  return is_placeholder(entry) ? first : without_port(entry);
}

bool lists_no_address(std::string_view list) { return is_placeholder(first_listed_address(list)); }

bool is_numeric_address(std::string_view word) {
  return (!word.empty() && is_digit(word[0]) && count_of(word, '.') == 3) || word.contains("::") ||
         count_of(word, ':') >= kColonsInFullAddress;
}

bool is_cut_ipv6(std::string_view text) {
  const size_t colons = count_of(text, ':');
  if (colons == 0 ||
      !std::ranges::all_of(text, [](char byte) { return byte == ':' || is_hex_digit(byte); })) {
    return false;
  }
  if (text.ends_with(':')) return !text.ends_with("::");
  return text == "::ffff" || (colons < kColonsInFullAddress && !text.contains("::"));
}

}  // namespace tallyho::formats
