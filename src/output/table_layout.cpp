#include "output/table_layout.hpp"

#include <algorithm>

#include "output/figures.hpp"

namespace tallyho::output {
namespace {

constexpr size_t kNarrowestBar = 8;
constexpr size_t kWidestBar = 20;
constexpr size_t kWidestHistogram = 50;
constexpr size_t kNarrowestKey = 7;
// Off a terminal, a longer key overflows its column rather than widening every row.
constexpr size_t kWidestPaddedKey = 80;

bool raise_to(size_t& width, size_t least) { return std::exchange(width, std::max(width, least)) < least; }

}  // namespace

std::string key_title(const std::string& name) {
  return name.find_first_not_of("0123456789") == std::string::npos ? "field " + name : name;
}

std::string_view label_of(std::string_view key) {
  if (key.find_first_not_of(' ') != std::string_view::npos) return "";
  return key.empty() ? "(empty)" : "(blank)";
}

TableLayout::TableLayout(const Header& header, Medium medium)
    : medium_(medium), histogram_(header.timed && header.keys.size() == 1) {
  using enum TableColumn::Kind;
  const bool has_keys = !header.keys.empty();
  for (size_t i = 0; i < header.numbers.size(); ++i) {
    columns_.push_back({i == 0 && header.compared ? change : number, header.numbers[i], i,
                        i < header.units.size() ? header.units[i] : ""});
    if (i > 0) continue;
    if (header.compared) columns_.push_back({.kind = trend, .title = "trend", .whole = kTrendWidth});
    if (!header.compared && has_keys) {
      columns_.push_back({.kind = share, .title = "share", .whole = kShareWidth});
    }
  }
  const auto first_key = std::ssize(columns_);
  for (size_t i = 0; i < header.keys.size(); ++i) columns_.push_back({key, key_title(header.keys[i]), i});
  if (has_keys && medium == Medium::terminal) {
    columns_.insert(histogram_ ? columns_.end() : columns_.begin() + first_key, TableColumn{bar});
  }
}

bool TableLayout::widen(const Row& row) {
  bool widened = false;
  for (TableColumn& column : columns_) {
    if (column.kind == TableColumn::Kind::key) {
      const std::string_view key = row.keys[column.index];
      widened |=
          raise_to(column.whole, label_of(key).empty() ? shown_width(key, medium_) : label_of(key).size());
    } else if (column.kind == TableColumn::Kind::number || column.kind == TableColumn::Kind::change) {
      const Figure figure =
          figure_in(column.unit, row.numbers[column.index], column.kind == TableColumn::Kind::change);
      widened |= raise_to(column.whole, figure.whole_width());
      widened |= raise_to(column.fraction, figure.fraction.size());
    }
  }
  return widened;
}

void TableLayout::fit(std::optional<size_t> columns) {
  size_t numbers = 0;
  size_t keys = 0;
  for (TableColumn& column : columns_) {
    if (column.kind == TableColumn::Kind::bar) continue;
    column.width = std::max(column.whole + column.fraction, shown_width(column.title, medium_));
    if (column.kind == TableColumn::Kind::key && !columns) {
      column.width = std::min(column.width, kWidestPaddedKey);
    }
    if (medium_ == Medium::markdown) raise_to(column.width, 3);  // The least that its rule takes.
    (column.kind == TableColumn::Kind::key ? keys : numbers) += column.width + kGap;
  }
  // The last column has no gap after it.
  const size_t line = columns ? *columns + kGap : SIZE_MAX;
  size_t free = line - std::min(line, numbers);
  const auto bar = std::ranges::find(columns_, TableColumn::Kind::bar, &TableColumn::kind);
  if (bar != columns_.end()) {
    bar->width = bar_width(free, keys);
    if (bar->width > 0) free -= bar->width + kGap;
  }
  if (keys > free) shrink_keys(keys - free);
}

// The bar gets the width that the keys leave. Keys are shortened for a narrow bar only if the line is wide
// enough.
size_t TableLayout::bar_width(size_t free, size_t wanted_by_keys) const {
  const size_t left = free - std::min(free, wanted_by_keys + kGap);
  if (left >= kNarrowestBar) return std::min(left, histogram_ ? kWidestHistogram : kWidestBar);
  return free >= 6 * kNarrowestBar ? kNarrowestBar : 0;
}

// Takes from the widest keys first.
void TableLayout::shrink_keys(size_t excess) {
  const auto saved_by = [&](size_t limit) {
    size_t saved = 0;
    for (const TableColumn& column : columns_) {
      if (column.kind == TableColumn::Kind::key) saved += column.width - std::min(column.width, limit);
    }
    return saved;
  };
  size_t limit = kNarrowestKey;
  while (saved_by(limit + 1) >= excess) ++limit;
  for (TableColumn& column : columns_) {
    if (column.kind == TableColumn::Kind::key) column.width = std::min(column.width, limit);
  }
}

}  // namespace tallyho::output
