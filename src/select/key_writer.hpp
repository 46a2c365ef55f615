#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "batch/columns.hpp"
#include "batch/key_batch.hpp"
#include "memory/arena.hpp"
#include "select/projection.hpp"
#include "select/stop_filter.hpp"
#include "text/matcher.hpp"

namespace tallyho::select {

// Thrown where a key cannot be rewritten.
struct KeyFailure {
  std::string_view place;
  std::string reason;
};

// The last step: rewrites, folds, masks and joins the fields of keys, and hands them to the sink.
class KeyWriter {
 public:
  // The columns that keys are made of.
  struct Rows {
    std::span<const Column* const> fields;  // One for each of the projection's keys.
    const ValueColumns& values;
    const Column& places;  // Where in the chunk each row comes from. Of words, only if there are replacers.
    size_t size;
  };

  KeyWriter(const Projection& projection, Budget& budget, text::Matcher& matcher);

  void set_sink(KeySink& sink, bool baseline) {
    sink_ = &sink;
    baseline_ = baseline;
  }

  void write(const Rows& rows);

 private:
  void write_prefixed(const Rows& rows);
  void write_unchanged(const Rows& rows);
  size_t take_slice(const Rows& rows, size_t first);
  size_t take_replaced_slice(const Rows& rows, size_t first);
  std::string_view replace(std::string_view field, std::string_view place);
  void join(size_t count);
  void emit(std::span<const std::string_view> keys, const ValueColumns& values, size_t first);
  void emit_side(std::span<const std::string_view> keys, const ValueColumns& values, size_t first,
                 bool baseline);

  const Projection& projection_;
  text::Matcher& matcher_;
  TextColumns slice_;  // None where keys pass as they are.
  Arena scratch_;
  std::vector<std::string_view> row_;
  std::vector<Values> values_;
  std::optional<StopFilter> stop_;
  KeySink* sink_ = nullptr;
  bool baseline_ = false;
};

}  // namespace tallyho::select
