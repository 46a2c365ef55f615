// Follows a line through the graph of shapes.
#include <span>

#include "base/simd.hpp"
#include "formats/json/shapes.hpp"
#define HWY_TARGET_INCLUDE "formats/json/shapes_fit.cpp"
#include <hwy/foreach_target.h>

#include "formats/json/string-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

using tallyho::HWY_NAMESPACE::HalfWindow;

HWY_INLINE bool has_text(const char* at, const char* edge, size_t size) {
  for (;; at += HalfWindow::kSize, edge += HalfWindow::kSize, size -= HalfWindow::kSize) {
    const size_t same = lowest_bit(~HalfWindow(at).same_as(HalfWindow(edge)));
    if (HWY_LIKELY(same >= size)) return true;
    if (same < HalfWindow::kSize) return false;
  }
}

// Returns the end of a number or a literal; or, where it is not valid, a place at or past the line's end.
HWY_INLINE const char* pass_scalar(const char* at, const char* end) {
  const uint64_t others = ~HalfWindow(at).between('0', '9');
  const size_t whole = lowest_bit(others);
  const size_t size = at[whole] == '.' ? lowest_bit(others & (others - 1)) : whole;
  const bool plain = whole != 0 && size != whole + 1 && size < HalfWindow::kSize && (at[size] | 0x20) != 'e';
  if (HWY_LIKELY(plain)) return at + size;
  const size_t spelt = json_scalar_size({at, end});
  return spelt == 0 ? end : at + spelt;
}

// Returns false at a second value for one path.
HWY_INLINE bool apply_bounds(const JsonShapes::Graph& graph, const JsonShapes::Edge& edge, const char* at,
                             JsonValues& values) {
  for (const JsonShapes::Bound& bound : std::span(graph.bounds.data() + edge.bounds, edge.bound_count)) {
    std::string_view& value = values.slots[bound.slot];
    if (bound.begins && !value.empty()) return false;
    value = {bound.begins ? at + bound.offset : value.data(), at + bound.offset};
  }
  return true;
}

bool follow_graph(const JsonShapes::Graph& graph, std::string_view line, JsonValues& values) {
  const JsonShapes::Edge* const edges = graph.edges.data();
  const char* const text = graph.text.data();
  const char* at = line.data();
  const char* const end = end_of(line);
  values.clear();
  for (const JsonShapes::Edge* edge = edges + JsonShapes::kStart;;) {
    const char* const leaf = at + edge->size;
    if (HWY_LIKELY(leaf < end && has_text(at, text + edge->text, edge->size))) {
      const char* const next =
          *leaf == '"' ? pass_string(leaf, end, values.has_escapes) : pass_scalar(leaf, end);
      if (HWY_LIKELY(next < end)) {
        if (edge->bound_count != 0 && !apply_bounds(graph, *edge, at, values)) return false;
        at = next;
        edge = edges + edge->next;
        continue;
      }
    } else if (leaf == end && edge->next == JsonShapes::kEnd && has_text(at, text + edge->text, edge->size)) {
      return apply_bounds(graph, *edge, at, values);
    }
    if (edge->sibling == 0) return false;
    edge = edges + edge->sibling;
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

JsonShapes::JsonShapes(const JsonPaths& paths)
    : follow_(TALLYHO_DISPATCH(follow_graph)), counts_places_(paths.counts_places()) {}

}  // namespace tallyho::formats
#endif
