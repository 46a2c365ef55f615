#include "arrow/array.hpp"

#include <algorithm>
#include <ranges>

namespace tallyho::arrow {
namespace {

void update_unless_null(Positions positions, const auto& update) {
  for (int64_t& position : positions) position = position == kNull ? kNull : update(position);
}

int64_t run_that_holds(const Array& ends, int64_t slot) {
  const auto runs = std::views::iota(int64_t{0}, ends.data->length);
  const auto ends_before = [&](int64_t run) { return ends.integer(ends.data->offset + run) <= slot; };
  return *std::ranges::partition_point(runs, ends_before);
}

}  // namespace

Array Array::resolve(Positions positions) const {
  if (type->kind == Type::Kind::null) {
    std::ranges::fill(positions, kNull);
    return *this;
  }
  if (const int64_t offset = data->offset; offset != 0) {
    update_unless_null(positions, [offset](int64_t position) { return position + offset; });
  }
  if (type->kind == Type::Kind::runs) {
    update_unless_null(positions, [ends = child(0)](int64_t slot) { return run_that_holds(ends, slot); });
    return child(1).resolve(positions);
  }
  if (data->null_count != 0 && buffer(0) != nullptr) {
    update_unless_null(positions, [this](int64_t slot) { return bit(0, slot) ? slot : kNull; });
  }
  if (type->kind != Type::Kind::dictionary) return *this;
  const Array indexes{&type->children.front(), data};
  indexes.visit_integers([positions](const auto& index_in) { update_unless_null(positions, index_in); });
  return Array{&type->children.back(), data->dictionary}.resolve(positions);
}

Range Array::elements(int64_t slot) const {
  if (slot == kNull) return {};
  if (type->kind == Type::Kind::fixed_list) return {slot * type->width, (slot + 1) * type->width};
  const int64_t begin = integer(slot);
  return {begin, type->kind == Type::Kind::list_view ? begin + integer(slot, 2) : integer(slot + 1)};
}

}  // namespace tallyho::arrow
