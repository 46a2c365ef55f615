// What a query wants from each line of JSON.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tallyho::formats {

// The paths that a query wants, as a tree of their segments: "a.b.0" is the segments a, b and 0.
class JsonPaths {
 public:
  struct Segment {
    std::string name;
    size_t index = std::string_view::npos;  // The name as an index into an array, if it is a number.
    std::optional<size_t> slot;             // The slot for the value, if a wanted path ends here.
    std::vector<Segment> children;
    // Whether a member whose name, as written, starts with this byte could match a child. It rules out most
    // members.
    std::array<bool, 256> initials{};

    // The child for a member, or null. A name with dots in it matches several segments.
    const Segment* member(std::string_view key) const;
    const Segment* element(size_t place) const;
  };

  // Each returns the slot for the value.
  size_t add_path(std::string_view path);
  // The top level's member or element at this place, counted from 0.
  size_t add_place(size_t place);
  size_t add_whole() { return slot_of(root_); }

  const Segment& root() const { return root_; }
  const Segment& places() const { return places_; }
  size_t slots() const { return slots_; }
  size_t longest_path() const { return longest_path_; }
  // Whether some value is found by its place among its neighbours.
  bool counts_places() const { return counts_places_; }

 private:
  Segment& child(Segment& parent, std::string_view name);
  size_t slot_of(Segment& segment);

  Segment root_;
  Segment places_;
  size_t slots_ = 0;
  size_t longest_path_ = 0;
  bool counts_places_ = false;
};

}  // namespace tallyho::formats
