// The lines of a log mostly differ only in their leaves, which are strings, numbers and literals, and in
// which members they have. The text from one leaf to the next, such as },"status": is an edge.
//
// The edges of valid lines make a graph. Its nodes are the paths of leaves, which fix the objects and arrays
// that are open there, and each edge leads from one to another. So a line that follows the graph, with a
// valid leaf at each node, is valid too, even if no line had those members before. Following it is quicker
// than walking the tokens, which makes a whole run over a typical log 1.5 to 1.8 times as fast.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "formats/json/walker.hpp"

namespace tallyho::formats {

class JsonShapes {
 public:
  // A node is known by the index of the first edge that leaves it.
  using Index = uint16_t;
  static constexpr Index kStart = 0;
  static constexpr Index kEnd = 1;

  // Where a wanted value begins or ends in an edge.
  struct Bound {
    uint32_t slot;
    Index offset;
    bool begins;
  };

  // A default one stands in until a node has an edge. Its text is a line break, with which no record
  // ends, and it leads to no other.
  struct Edge {
    Index text = 0;
    Index size = 1;
    Index bounds = 0;
    Index bound_count = 0;
    Index next = kEnd;  // The node that it leads to.
    Index sibling = 0;  // Another edge that leaves the same node, unless 0.

    bool is_vacant() const { return text == 0; }
  };

  struct Graph {
    std::vector<Edge> edges = std::vector<Edge>(kEnd + 1);
    std::vector<Bound> bounds;
    std::string text = std::string(1 + kPadding, '\n');
  };

  explicit JsonShapes(const JsonPaths& paths);

  // Whether the padded line follows the graph, with no wanted path twice. If so, it finds what a walk would.
  bool fit(std::string_view line, JsonValues& values) const { return follow_(graph_, line, values); }

  // Adds the edges of a valid line, given its values, while there is room. Returns whether any was new.
  bool learn(std::string_view line, const JsonValues& values);

 private:
  struct Node {
    std::string path;
    Index first_edge;
  };

  // Follows the edge with this text, and adds it first if it is new. Returns the node of `path`, or kEnd at
  // the end of the line or when the graph is full.
  Index take_edge(Index node, std::string_view text, const std::string& path, const JsonValues& values);
  Index node_of(const std::string& path);

  bool (*follow_)(const Graph& graph, std::string_view line, JsonValues& values);
  bool counts_places_;
  Graph graph_;
  std::vector<Node> nodes_;
  size_t bytes_ = 0;
};

}  // namespace tallyho::formats
