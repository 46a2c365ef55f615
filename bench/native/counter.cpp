// Counts a file's lines from memory and prints the top 100. Standard error ends with the seconds that
// counting and ranking took.
//
//   tallyho-counter tallyho|boost FILE
#include "tallyho/counter.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr size_t kTop = 100;

using Ranking = std::vector<std::pair<std::string, uint64_t>>;

// Packed end to end, so that walking them costs next to nothing.
class Keys {
 public:
  explicit Keys(const char* path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error(std::string("cannot open ") + path);
    for (std::string line; std::getline(file, line);) {
      bytes_ += line;
      sizes_.push_back(static_cast<uint32_t>(line.size()));
    }
  }

  template <class Visit>
  void each(Visit visit) const {
    const char* at = bytes_.data();
    for (const uint32_t size : sizes_) {
      visit(std::string_view(at, size));
      at += size;
    }
  }

 private:
  std::string bytes_;
  std::vector<uint32_t> sizes_;
};

struct TransparentHash : boost::hash<std::string_view> {
  using is_transparent = void;
  using is_avalanching = void;  // As Boost's own hash of a string is.
};

using Map = boost::unordered_flat_map<std::string, uint64_t, TransparentHash, std::equal_to<>>;

Ranking count(const Keys& keys, Map& counts) {
  keys.each([&](std::string_view key) {
    const auto found = counts.find(key);
    ++(found == counts.end() ? counts[std::string(key)] : found->second);
  });
  Ranking top(std::min(kTop, counts.size()));
  std::partial_sort_copy(counts.begin(), counts.end(), top.begin(), top.end(),
                         [](const auto& a, const auto& b) {
                           return a.second != b.second ? a.second > b.second : a.first < b.first;
                         });
  return top;
}

Ranking count(const Keys& keys, tallyho::Counter& counter) {
  keys.each([&](std::string_view key) { counter.add(key); });
  return counter.take_top(kTop);
}

template <class Table>
void time_counting(const Keys& keys) {
  const auto start = std::chrono::steady_clock::now();
  Table table;
  const Ranking top = count(keys, table);
  std::cerr << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
  for (const auto& [key, times] : top) std::cout << times << '\t' << key << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view tool = argc == 3 ? argv[1] : "";
  if (tool != "tallyho" && tool != "boost") throw std::runtime_error("expected tallyho|boost FILE");
  (tool == "boost" ? time_counting<Map> : time_counting<tallyho::Counter>)(Keys(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "tallyho-counter: " << error.what() << '\n';
  return 1;
}
