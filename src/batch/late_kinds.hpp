// The kinds of those fields of an input whose first value lies behind its head.
//
// Chunks are read at once, so a thread that meets a value of such a field cannot tell whether it is the
// first. It waits until the earlier chunks are done, or one of them has had a value. That cannot deadlock,
// since threads take chunks in order.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "values/unit_table.hpp"

namespace tallyho {

class LateKinds {
 public:
  // Lasts while a chunk is read. Every chunk of the input must have one, or be skipped.
  class Turn {
   public:
    Turn(LateKinds& kinds, uint64_t chunk);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    // The field's kind, if it is settled. It does not wait.
    std::optional<QuantityKind> known(size_t field) const;
    // The same, once no earlier chunk can settle it. If none has, the `offered` one does, unless it is
    // nothing.
    std::optional<QuantityKind> settle(size_t field, std::optional<QuantityKind> offered) const;

   private:
    LateKinds& kinds_;
    uint64_t chunk_;
  };

  void skip(uint64_t chunk) { const Turn turn(*this, chunk); }

 private:
  std::optional<QuantityKind> find(size_t field) const;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  std::map<size_t, QuantityKind> by_field_;
  uint64_t first_unfinished_ = 0;
  std::map<uint64_t, bool> finished_;  // Of the chunks from that one on that were begun.
};

}  // namespace tallyho
