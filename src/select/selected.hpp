#pragma once

#include <span>
#include <string_view>

#include "values/decimal.hpp"

namespace tallyho::select {

// What one measure sees of a batch: an element for each key.
struct Values {
  const Decimal* numbers = nullptr;         // kNoDecimal where missing. For every measure but `distinct`.
  const std::string_view* texts = nullptr;  // Padded, and empty where missing. For `distinct`.
};

// Up to kBatchSize things to count. The views last for the call.
struct Selected {
  std::span<const std::string_view> keys;  // Padded, and encoded as values/key.hpp says.
  std::span<const Values> values;          // One for each of the query's measures.
  bool baseline = false;
};

class SelectedSink {
 public:
  virtual ~SelectedSink() = default;
  virtual void add(const Selected& batch) = 0;
};

}  // namespace tallyho::select
