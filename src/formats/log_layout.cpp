#include "formats/log_layout.hpp"

#include "formats/coloured.hpp"
#include "formats/continuation.hpp"
#include "formats/guess.hpp"
#include "formats/plain/plain.hpp"
#include "formats/spanning_time.hpp"
#include "formats/wrappers/wrappers.hpp"
#include "text/colours.hpp"

namespace tallyho::formats {
namespace {

// Such as Compose's prefix, timestamps, a header and JSON.
constexpr unsigned kMostLayers = 4;

OwnedHead uncoloured(const Head& head) {
  std::string lines(*head.lines());
  lines.erase(static_cast<size_t>(text::strip_colours(lines.data(), lines) - lines.data()));
  return {std::move(lines), head};
}

std::unique_ptr<Layout> coloured_layout(const FormatType& type, const Request& request, const Head& head) {
  const bool has_colours = head.lines()->contains(text::kEscape);
  std::unique_ptr<Layout> layout = has_colours ? log_layout(type, request, uncoloured(head), Place::input)
                                               : log_layout(type, request, head, Place::input);
  if (!layout) return nullptr;
  // A table keeps its codes, and its header's size counts them.
  if (!layout->type->is_log()) {
    return has_colours ? layout->type->layout(*layout->type, request, head) : std::move(layout);
  }
  if (!has_colours && !layout->type->may_be_coloured) return layout;
  return without_colours(std::move(layout), request);
}

}  // namespace

std::unique_ptr<Layout> log_layout(const FormatType& type, const Request& request, const Head& head,
                                   Place place) {
  const bool is_message = place == Place::most_messages || place == Place::some_messages;
  if (head.depth >= kMostLayers) return is_message ? nullptr : plain_layout(type, request, head);
  const bool may_be_nested = request.has_names() || request.fields.empty();
  if (may_be_nested && !is_message) {
    if (std::unique_ptr<Layout> layout = wrapped_layout(type, request, head)) return layout;
    if (type.fits_line != nullptr && request.reading.log_format.empty()) {
      if (std::unique_ptr<Layout> layout = plain_layout_around(type, request, head)) return layout;
    }
  }
  if (type.format() != Format::automatic) return type.layout(type, request, head);
  return place == Place::input ? guessed_layout(type, request, head)
                               : guessed_payload_layout(request, head, place);
}

std::unique_ptr<Layout> input_layout(const FormatType& type, const Request& request, const Head& head) {
  const bool may_be_log = type.is_log() || type.format() == Format::automatic;
  std::unique_ptr<Layout> layout =
      may_be_log ? coloured_layout(type, request, head) : type.layout(type, request, head);
  if (!layout) return nullptr;
  return with_continuations(with_spanning_time(std::move(layout), request, head), request);
}

}  // namespace tallyho::formats
