#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tallyho/error.hpp"
#include "tallyho/options.hpp"
#include "tallyho/query.hpp"
#include "tallyho/result.hpp"

namespace tallyho {

// Counts a program's own keys exactly, within Options::memory, on disk where they do not fit.
// Use it from one thread at a time. Every call may throw Error. Unless it only refused its arguments, the
// counts may then be gone, which total() tells.
class TALLYHO_API Counter {
 public:
  explicit Counter(const Options& options = {});
  Counter(Counter&&) noexcept;
  Counter& operator=(Counter&&) noexcept;
  ~Counter();

  // Copies the key, which may be as long as 1/64 of the budget.
  void add(std::string_view key, uint64_t count = 1);

  // The sum of all counts.
  uint64_t total() const;

  // These three let the counting go on. The first of them after an add() takes time for every key, as count()
  // and rank() always do.
  uint64_t size();  // The number of different keys.
  uint64_t count(std::string_view key);
  Summary rank(RowSink& sink, const Order& order = {});

  // As rank(), but faster, and it leaves the counter empty.
  Summary finish(RowSink& sink, const Order& order = {});

  // As finish(), for the `n` most frequent keys.
  std::vector<std::pair<std::string, uint64_t>> take_top(uint64_t n);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tallyho
