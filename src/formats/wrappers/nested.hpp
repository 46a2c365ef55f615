// A log whose lines each hold a line of another format, their payload.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// What stands around a payload: a container runtime's record, or the header of a plain log.
struct Envelope {
  // Its own layout, in which the payload is a field.
  std::function<std::unique_ptr<Layout>(const Request&)> layout;
  std::string_view payload_name;
  bool is_wrapper = false;  // It is no format itself, so --format names that of the payload.

  // The payload of a padded line or its start, or kMissing. It is written to `room` unless it stands in the
  // line.
  std::function<std::string_view(std::string_view line, char* room)> payload;

  // Those of its fields for which the payload's value comes first, if the payload's format has such a field.
  std::vector<std::string_view> yielded;
};

// The payloads of the head's lines.
OwnedHead payloads_of(const Envelope& envelope, const Head& head);

// The layout of the payloads for a request, or null if they are in no format. With Demand::most, most of them
// must be in it.
enum class Demand : bool { most, some };
using PayloadLayout = std::function<std::unique_ptr<Layout>(const Request&, Demand)>;

// Each field comes from the envelope if that has it, and else from the payload. Numbers are the envelope's.
// A line whose payload does not parse is bad only where a field must come from there.
std::unique_ptr<Layout> nested_layout(const Envelope& envelope, const PayloadLayout& payload_layout,
                                      const Request& request);

}  // namespace tallyho::formats
