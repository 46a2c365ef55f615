#include "formats/access/parts.hpp"

#include "base/simd.hpp"
#include "formats/access/address.hpp"
#include "formats/access/seconds.hpp"
#define HWY_TARGET_INCLUDE "formats/access/parts.cpp"
#include <hwy/foreach_target.h>

#include "formats/search-inl.hpp"

#ifndef TALLYHO_FORMATS_ACCESS_PARTS_SCALAR
#define TALLYHO_FORMATS_ACCESS_PARTS_SCALAR
namespace tallyho::formats {
namespace {

struct RequestLine {
  std::string_view method;
  std::string_view target;
  std::string_view protocol;
};

constexpr std::array<char, 1 + kPadding> kRootPath{'/'};

std::string_view with_http_name(std::string_view version, Arena& scratch) {
  constexpr std::string_view kName = "HTTP/";
  if (version.empty() || !is_digit(version[0])) return version;
  char* const to = std::ranges::copy(kName, scratch.reserve(kName.size() + version.size())).out;
  return scratch.commit(copy_padded(to, version));
}

// "HTTP/1.1", "HTTP/2", "RTSP/1.0".
bool is_protocol(std::string_view word) {
  const std::string_view version = without_leading(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return version.size() != word.size() && version.size() > 1 && version[0] == '/' &&
         without_leading(version.substr(1), "0123456789.").empty();
}

// In a request without a protocol the method must be in capitals, or any two words would pass.
bool is_method(std::string_view word, bool has_protocol) {
  return !word.empty() && is_ascii_letter(word[0]) && std::ranges::all_of(word, [&](char byte) {
    return byte == '-' || byte == '_' || (is_ascii_letter(byte) && (has_protocol || byte <= 'Z'));
  });
}

[[gnu::noinline]] RequestLine split_any_request(std::string_view request) {
  const std::string_view none = request.substr(0, 0);
  const std::string_view method = request.substr(0, request.find(' '));
  RequestLine line{method, without_outer(request.substr(method.size()), " "), none};
  const size_t space = line.target.rfind(' ');
  if (space != std::string_view::npos && is_protocol(line.target.substr(space + 1))) {
    line.protocol = line.target.substr(space + 1);
    line.target = without_outer(line.target.substr(0, space), " ");
  }
  const bool valid = !line.target.empty() && is_method(method, !line.protocol.empty());
  return valid ? line : RequestLine{none, none, none};
}

}  // namespace
}  // namespace tallyho::formats
#endif

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

using QuarterWindow = tallyho::HWY_NAMESPACE::BasicWindow<16>;

// Nearly every request is capitals, a space, a target, and " HTTP/1.1" or the like.
HWY_INLINE RequestLine split_request(std::string_view request) {
  constexpr size_t kTail = sizeof " HTTP/1.1" - 1;
  const auto capitals = lowest_bit(~QuarterWindow(request.data()).between('A', 'Z'));
  if (HWY_LIKELY(capitals > 0 && capitals + 1 + kTail < request.size())) {
    const char* const space = request.data() + capitals;
    const char* const tail = end_of(request) - kTail;
    if (HWY_LIKELY(space[0] == ' ' && space[1] != ' ' && tail[-1] != ' ' &&
                   std::memcmp(tail, " HTTP/", 6) == 0 && is_digit(tail[6]) && tail[7] == '.' &&
                   is_digit(tail[8]))) {
      return {{request.data(), space}, {space + 1, tail}, {tail + 1, end_of(request)}};
    }
    // Envoy logs "HTTP/2", without a minor version.
    if (space[0] == ' ' && space[1] != ' ' && tail[1] != ' ' && std::memcmp(tail + 2, " HTTP/", 6) == 0 &&
        is_digit(tail[8])) {
      return {{request.data(), space}, {space + 1, tail + 2}, {tail + 3, end_of(request)}};
    }
  }
  return split_any_request(request);
}

// Most lists are one IPv4 address.
HWY_INLINE std::string_view first_address(std::string_view list) {
  const bool plain = lowest_bit(~QuarterWindow(list.data()).between('.', '9')) >= list.size();
  return HWY_LIKELY(plain) ? list : first_listed_address(list);
}

// A number, a UUID, or 16 or more hex digits.
HWY_INLINE bool is_identifier(std::string_view segment) {
  constexpr size_t kUuidSize = 36;
  constexpr uint64_t kUuidDashes = 1U << 8 | 1U << 13 | 1U << 18 | 1U << 23;
  uint64_t not_digits = 0;
  uint64_t not_hex = 0;
  for (size_t at = 0; at < segment.size() && not_hex == 0; at += Window::kSize) {
    const Window window(&segment[at]);
    const uint64_t others = ~window.between('0', '9') & first_bits(segment.size() - at);
    not_digits |= others;
    not_hex = others & ~window.between('a', 'f') & ~window.between('A', 'F');
  }
  if (segment.size() == kUuidSize && not_hex == kUuidDashes) {
    return (Window(segment.data()).equal('-') & kUuidDashes) == kUuidDashes;
  }
  return not_hex == 0 && (segment.size() >= 16 || (not_digits == 0 && !segment.empty()));
}

// False only if no segment is all hex digits and dashes, which spares most paths the copy.
// Adding a segment's first bit to the mask of such bytes carries along them, and reaches the bit after the
// segment only if all its bytes are such.
HWY_INLINE bool may_have_identifier(std::string_view path) {
  if (path.size() >= Window::kSize) return true;
  const Window window(path.data());
  const uint64_t within = first_bits(path.size());
  const uint64_t hex =
      (window.between('0', '9') | window.between('a', 'f') | window.between('A', 'F') | window.equal('-')) &
      within;
  const uint64_t ends = (window.equal('/') & within) | (within + 1);
  return ((((ends << 1 | 1) & hex) + hex) & ends) != 0;
}

HWY_INLINE std::string_view route_of(std::string_view path, Arena& scratch) {
  if (!may_have_identifier(path)) return path;
  char* to = scratch.reserve(2 * path.size() + 2);  // "1/" becomes ":id/".
  for (const char* at = path.data();; *to++ = *at++) {
    const std::string_view segment(at, find_byte(at, end_of(path), '/'));
    to = is_identifier(segment) ? std::copy_n(":id", 3, to) : copy_padded(to, segment);
    at = end_of(segment);
    if (at == end_of(path)) return scratch.commit(to);
  }
}

// The "example.com:443" of "https://example.com:443/a". Nothing unless the target is an absolute URL.
HWY_INLINE std::optional<std::string_view> authority_of(std::string_view target) {
  const QuarterWindow window(target.data());
  const size_t scheme = lowest_bit(~(window.between('a', 'z') | window.between('A', 'Z')));
  if (scheme == 0 || scheme + 3 > target.size() || std::memcmp(&target[scheme], "://", 3) != 0) return {};
  const char* const start = target.data() + scheme + 3;
  return std::string_view(start, find_byte<1, HalfWindow>(start, end_of(target), '/', '?'));
}

HWY_INLINE std::string_view before_query(std::string_view target) {
  return {target.data(), find_byte(target.data(), end_of(target), '?')};
}

HWY_INLINE std::string_view path_of(std::string_view target) {
  if (HWY_LIKELY(*target.data() == '/')) return before_query(target);
  const std::optional<std::string_view> authority = authority_of(target);
  if (!authority) return before_query(target);
  const std::string_view path = before_query({end_of(*authority), end_of(target)});
  return path.empty() ? std::string_view(kRootPath.data(), 1) : path;
}

HWY_INLINE std::string_view query_of(std::string_view target) {
  return target.substr(std::min(before_query(target).size() + 1, target.size()));
}

HWY_INLINE std::string_view host_of(std::string_view request) {
  return authority_of(split_request(request).target).value_or(request.substr(0, 0));
}

HWY_INLINE std::string_view url_of(std::string_view value) {
  if (*value.data() == '/' || authority_of(value)) return value;
  const std::string_view target = split_request(value).target;
  return target.empty() ? value : target;
}

template <FieldPart kPart>
HWY_INLINE void take_each(std::span<std::string_view> values, Arena& scratch) {
  for (std::string_view& value : values) {
    if constexpr (kPart == FieldPart::address) value = first_address(value);
    if constexpr (kPart == FieldPart::method) value = split_request(value).method;
    if constexpr (kPart == FieldPart::target) value = split_request(value).target;
    if constexpr (kPart == FieldPart::protocol) value = split_request(value).protocol;
    if constexpr (kPart == FieldPart::host) value = host_of(value);
    if constexpr (kPart == FieldPart::path) value = path_of(value);
    if constexpr (kPart == FieldPart::query) value = query_of(value);
    if constexpr (kPart == FieldPart::route) value = route_of(value, scratch);
    if constexpr (kPart == FieldPart::url) value = url_of(value);
    if constexpr (kPart == FieldPart::http_version) value = with_http_name(value, scratch);
    if constexpr (kPart == FieldPart::frontend) value.remove_suffix(value.ends_with('~') ? 1 : 0);
  }
}

void take_part(FieldPart part, std::span<std::string_view> values, Arena& scratch) {
  switch (part) {
    case FieldPart::whole: return;
    case FieldPart::address: return take_each<FieldPart::address>(values, scratch);
    case FieldPart::method: return take_each<FieldPart::method>(values, scratch);
    case FieldPart::target: return take_each<FieldPart::target>(values, scratch);
    case FieldPart::protocol: return take_each<FieldPart::protocol>(values, scratch);
    case FieldPart::host: return take_each<FieldPart::host>(values, scratch);
    case FieldPart::path: return take_each<FieldPart::path>(values, scratch);
    case FieldPart::query: return take_each<FieldPart::query>(values, scratch);
    case FieldPart::route: return take_each<FieldPart::route>(values, scratch);
    case FieldPart::url: return take_each<FieldPart::url>(values, scratch);
    case FieldPart::http_version: return take_each<FieldPart::http_version>(values, scratch);
    case FieldPart::frontend: return take_each<FieldPart::frontend>(values, scratch);
    case FieldPart::milliseconds: return milliseconds_to_seconds(values, scratch);
    case FieldPart::sum: return add_up_seconds(values, scratch);
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

void take_part(FieldPart part, std::span<std::string_view> values, Arena& scratch) {
  TALLYHO_DISPATCH(take_part)(part, values, scratch);
}

}  // namespace tallyho::formats
#endif
