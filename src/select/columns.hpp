#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "formats/layout.hpp"
#include "memory/budget.hpp"
#include "select/recipe.hpp"

namespace tallyho::select {

using formats::Column;

// Columns of a batch, charged to the budget.
template <class T>
class Columns {
 public:
  using Column = std::array<T, kBatchSize>;

  static size_t footprint(size_t count) { return round_up(count * sizeof(Column), Block::page_size()); }

  Columns(Budget& budget, size_t count) : block_(budget, count * sizeof(Column)), count_(count) {}

  std::span<Column> all() const { return {reinterpret_cast<Column*>(block_.data()), count_}; }
  Column& operator[](size_t index) const { return all()[index]; }

 private:
  Block block_;
  size_t count_;
};

using TextColumns = Columns<std::string_view>;

// What the measures see of a batch: a column for each of the recipe's `numbers` and `texts`.
struct ValueColumns {
  static size_t footprint(const Recipe& recipe) {
    return Columns<Decimal>::footprint(recipe.numbers.size()) + TextColumns::footprint(recipe.texts.size());
  }

  ValueColumns(const Recipe& recipe, Budget& budget)
      : numbers(budget, recipe.numbers.size()), texts(budget, recipe.texts.size()) {}

  Columns<Decimal> numbers;
  TextColumns texts;
};

}  // namespace tallyho::select
