#include "formats/json_shapes.hpp"

#include <algorithm>
#include <utility>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/json_shapes.cpp"
#include <hwy/foreach_target.h>

#include "formats/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

using tallyho::HWY_NAMESPACE::HalfWindow;

HWY_INLINE bool has_piece(const char* at, const char* piece, size_t size) {
  for (;; at += HalfWindow::kSize, piece += HalfWindow::kSize, size -= HalfWindow::kSize) {
    const size_t same = lowest_bit(~HalfWindow(at).same_as(HalfWindow(piece)));
    if (HWY_LIKELY(same >= size)) return true;
    if (same < HalfWindow::kSize) return false;
  }
}

// Each returns the end of a leaf; or, where it is not sound, a place at or past the line's end.

HWY_INLINE const char* pass_string(const char* at, const char* end, bool& has_escapes) {
  ++at;
  do {
    const Window window(at);
    const uint64_t quotes = window.equal('"');
    const uint64_t backslashes = window.equal('\\') & (quotes ^ (quotes - 1));
    if (HWY_UNLIKELY(backslashes != 0)) {
      has_escapes = true;
      at += lowest_bit(backslashes) + 2;
    } else if (quotes != 0) {
      return at + lowest_bit(quotes) + 1;
    } else {
      at += Window::kSize;
    }
  } while (at < end);
  return end;
}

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
HWY_INLINE bool apply_marks(const JsonShapes::Graph& graph, const JsonShapes::Piece& piece, const char* at,
                            JsonValues& values) {
  for (const JsonShapes::Mark& mark : std::span(graph.marks.data() + piece.marks, piece.mark_count)) {
    std::string_view& value = values.slots[mark.slot];
    if (mark.begins && !value.empty()) return false;
    value = {mark.begins ? at + mark.offset : value.data(), at + mark.offset};
  }
  return true;
}

bool follow_graph(const JsonShapes::Graph& graph, std::string_view line, JsonValues& values) {
  const JsonShapes::Piece* const pieces = graph.pieces.data();
  const char* const text = graph.text.data();
  const char* at = line.data();
  const char* const end = end_of(line);
  values.clear();
  for (const JsonShapes::Piece* piece = pieces + JsonShapes::kStart;;) {
    const char* const leaf = at + piece->size;
    if (HWY_LIKELY(leaf < end && has_piece(at, text + piece->text, piece->size))) {
      const char* const next =
          *leaf == '"' ? pass_string(leaf, end, values.has_escapes) : pass_scalar(leaf, end);
      if (HWY_LIKELY(next < end)) {
        if (piece->mark_count != 0 && !apply_marks(graph, *piece, at, values)) return false;
        at = next;
        piece = pieces + piece->next;
        continue;
      }
    } else if (leaf == end && piece->next == JsonShapes::kEnd &&
               has_piece(at, text + piece->text, piece->size)) {
      return apply_marks(graph, *piece, at, values);
    }
    if (piece->rival == 0) return false;
    piece = pieces + piece->rival;
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

// The graph is kept outside the budget.
constexpr size_t kLargestGraph = 16 * kKiB;
constexpr size_t kLongestLeafPath = kKiB;

// Spells where in a line its tokens have led, such as {"tags"[ or, with places, {2"tags"[0.
class LeafPath {
 public:
  explicit LeafPath(bool with_places) : with_places_(with_places) {}

  const std::string& text() const { return text_; }

  void add_name(std::string_view name) { text_ += name.substr(0, kLongestLeafPath); }

  void pass(char token) {
    if (token == ':') return;
    if (token == '}' || token == ']') return levels_.pop_back();
    if (token != ',') levels_.push_back({(text_ += token).size()});
    text_.resize(levels_.back().start);
    if (with_places_) text_ += std::to_string(levels_.back().place++);
  }

 private:
  struct Level {
    size_t start;
    size_t place = 0;
  };

  bool with_places_;
  std::string text_;
  std::vector<Level> levels_;
};

JsonShapes::Index size_of(const auto& items) { return static_cast<JsonShapes::Index>(items.size()); }

std::vector<JsonShapes::Mark> marks_within(std::string_view piece, const JsonValues& values) {
  std::vector<JsonShapes::Mark> marks;
  for (size_t slot = 0; slot < values.slots.size(); ++slot) {
    const std::string_view value = values.slots[slot];
    for (const char* const bound : {value.data(), end_of(value)}) {
      if (value.empty() || bound < piece.data() || bound > end_of(piece)) continue;
      marks.push_back({static_cast<uint32_t>(slot), size_of(std::string_view(piece.data(), bound)),
                       bound == value.data()});
    }
  }
  return marks;
}

}  // namespace

JsonShapes::JsonShapes(const JsonPaths& paths)
    : follow_(TALLYHO_DISPATCH(follow_graph)), counts_places_(paths.counts_places()) {}

bool JsonShapes::learn(std::string_view line, const JsonValues& values) {
  // Which of several values for a path counts may depend on which are null.
  if (values.repeated) return false;
  const size_t known = bytes_;
  JsonTokens tokens;
  LeafPath path(counts_places_);
  Index node = kStart;
  const char* start = line.data();
  for (auto cursor = tokens.start(line); node != kEnd && path.text().size() < kLongestLeafPath;) {
    const char* const token = *cursor;
    cursor = tokens.next(cursor);
    if (*cursor == &JsonTokens::kEnd) {
      take_piece(node, {start, end_of(line)}, "", values);
      break;
    }
    const std::string_view between = between_json_tokens(token, *cursor);
    path.pass(*token);
    if (**cursor == ':') {
      path.add_name(between);
    } else if (!between.empty()) {
      node = take_piece(node, {std::exchange(start, end_of(between)), between.data()}, path.text(), values);
    }
  }
  return bytes_ != known;
}

JsonShapes::Index JsonShapes::take_piece(Index node, std::string_view text, const std::string& path,
                                         const JsonValues& values) {
  std::vector<Piece>& pieces = graph_.pieces;
  Index last = node;
  for (;; last = pieces[last].rival) {
    if (std::string_view(&graph_.text[pieces[last].text], pieces[last].size) == text) {
      return pieces[last].next;
    }
    if (pieces[last].rival == 0) break;
  }
  const std::vector<Mark> marks = marks_within(text, values);
  const size_t bytes = sizeof(Piece) + text.size() + marks.size() * sizeof(Mark);
  if (bytes_ + bytes > kLargestGraph) return kEnd;
  bytes_ += bytes;

  const Piece piece{.text = static_cast<Index>(graph_.text.size() - kPadding),
                    .size = size_of(text),
                    .marks = size_of(graph_.marks),
                    .mark_count = size_of(marks),
                    .next = path.empty() ? kEnd : node_of(path)};
  graph_.text.insert(piece.text, text);
  graph_.marks.insert(graph_.marks.end(), marks.begin(), marks.end());
  if (pieces[last].is_vacant()) {
    pieces[last] = piece;
  } else {
    pieces[last].rival = size_of(pieces);
    pieces.push_back(piece);
  }
  return piece.next;
}

JsonShapes::Index JsonShapes::node_of(const std::string& path) {
  const auto known = std::ranges::find(nodes_, path, &Node::path);
  if (known != nodes_.end()) return known->first_piece;
  bytes_ += sizeof(Node) + path.size();
  nodes_.push_back({path, size_of(graph_.pieces)});
  graph_.pieces.emplace_back();
  return nodes_.back().first_piece;
}

}  // namespace tallyho::formats
#endif
