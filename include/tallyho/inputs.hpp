#pragma once

#include <array>
#include <bitset>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "tallyho/error.hpp"

namespace tallyho {

struct Input {
  // Selects the lines that start in [begin, end), so that adjoining ranges share a file out. A file that
  // cannot be split safely belongs whole to the range that begins at 0.
  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  std::string path;       // A file, a folder or an archive. "-" is standard input.
  bool baseline = false;  // Compared with the other inputs, rather than added to them.
  std::string name;       // Stands for the path in messages and in recognising the format, if not empty.
  std::optional<Range> range;
  // If it is not text, or lacks a field of the query, it is passed over with a note rather than refused. So
  // are all files in folders and archives.
  bool optional = false;
};

// The inputs of a run. Neighbours share the start of their paths, so thousands fit in the smallest budget.
class TALLYHO_API InputList {
 public:
  struct Iterator {
    using value_type = Input;
    using difference_type = std::ptrdiff_t;

    Input operator*() const { return (*list)[index]; }
    Iterator& operator++() { return *this = {list, index + 1}; }
    Iterator operator++(int) { return {list, index++}; }
    bool operator==(const Iterator&) const = default;

    const InputList* list = nullptr;
    size_t index = 0;
  };

  InputList() = default;
  InputList(std::initializer_list<Input> inputs) : InputList(std::span(inputs)) {}
  // NOLINTNEXTLINE(google-explicit-constructor): a vector or an array may stand for a list.
  InputList(const std::convertible_to<std::span<const Input>> auto& inputs) {
    for (const Input& input : inputs) push_back(input);
  }

  void push_back(Input input);
  Input& back() { return last_; }

  size_t size() const { return size_; }
  Input operator[](size_t index) const;
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

  // These spell out no path, and so are cheap.
  bool is_baseline(size_t index) const;
  bool has_baseline() const;

  // The bytes that the list takes.
  size_t memory() const;

 private:
  // Each path is some of the first of `bytes`, and then those from the end of the path before to its own.
  struct Group {
    static constexpr size_t kSize = 32;

    std::string bytes;
    std::array<uint32_t, kSize + 1> ends{};
    std::array<uint8_t, kSize> shared{};
    std::bitset<kSize> baseline;
    std::bitset<kSize> optional;
  };

  void pack_last();

  std::deque<Group> paths_;          // Of all but the last.
  std::map<size_t, Input> details_;  // Of the few that have a name or a range.
  Input last_;
  size_t size_ = 0;
};

}  // namespace tallyho
