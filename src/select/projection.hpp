#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "batch/column_batch.hpp"
#include "formats/layout.hpp"
#include "patterns/like.hpp"
#include "select/condition.hpp"
#include "select/fields.hpp"
#include "text/fold.hpp"
#include "text/key_set.hpp"
#include "text/pattern.hpp"
#include "text/replacer.hpp"
#include "text/splitter.hpp"
#include "values/time.hpp"

namespace tallyho::select {

// What a query takes from its inputs, checked and compiled, in the order that a record meets its parts.
// Immutable, and shared by all threads.
struct Projection {
  struct LineFilter {
    text::Pattern pattern;
    bool keeps_matches = true;
  };

  struct FieldFilter {
    Condition condition;
    ColumnRef column;
  };

  struct Rate {
    FieldFilter test;
    ColumnRef outcomes;
  };

  // Of --vs-before.
  struct TimeSplit {
    Instant time;
    std::string as_written;
    size_t marks;  // In `texts`: a column that is empty but in the baseline's rows.
  };

  struct Capture {
    size_t number;
    ColumnRef column;
  };

  struct LikeFilter {
    std::string source;
    patterns::Like pattern;
    std::vector<Capture> wildcards;  // Those that are used.
    // Tried too where a record has no message, so that a row of `-k FIELD --patterns` can be pasted back.
    std::optional<ColumnRef> key;
  };

  struct MeasureInput {
    bool numeric = true;
    size_t index = 0;  // In `numbers` or `texts`.
    bool takes_times = false;
  };

  // Throws a usage error for a bad field, pattern, filter or percent, or a combination without meaning.
  // `found` are the fields of the inputs, for --each without -k.
  explicit Projection(const Query& query, std::span<const Field> found = {});

  // Whether there is a key besides the group.
  bool has_key() const { return keys.size() > (has_group ? 1 : 0); }

  // The number of the capture that a column holds, if it holds one.
  std::optional<size_t> capture_in(ColumnRef column) const;

  ValueColumns make_value_columns(Budget& budget) const {
    return {{budget, numbers.size()}, {budget, texts.size()}};
  }

  // What it holds from malloc and in compiled code. It is for the caller to charge.
  size_t memory() const;

  bool filters_lines() const { return !line_filters.empty() || regex; }
  size_t line_filter_count() const { return line_filters.size() + (regex ? 1 : 0); }
  // Those of lines, the regex, --like and those of fields, in this order.
  size_t filter_count() const { return line_filter_count() + (like ? 1 : 0) + field_filters.size(); }

  bool splits_words() const { return splitter && splitter->alphabet() != nullptr; }

  text::Apostrophes apostrophes() const {
    return splits_words() ? text::Apostrophes::folded : text::Apostrophes::kept;
  }

  // Folding a text is faster than folding its words, but replacers must see them as they were.
  bool folds_before_splitting() const { return folder && splitter && replacers.empty(); }
  // Whether words are taken from whole lines, with no group, measure or side. Then line ends are mere white
  // space.
  bool words_cross_lines() const {
    return splitter && keys.size() == 1 && keys[0].kind == ColumnRef::Kind::record && measures.empty() &&
           !split;
  }
  bool ngrams_cross_lines() const { return ngrams > 1 && words_cross_lines(); }
  // Whether the input is nothing but a stream of words.
  bool ignores_lines() const;
  // The most that a pattern has, counting the match.
  size_t most_captures() const;
  std::vector<const text::Pattern*> patterns() const;

  std::vector<LineFilter> line_filters;
  std::optional<text::Pattern> regex;
  bool takes_all_matches = false;
  std::vector<Capture> captures;  // Those that are used.
  size_t derived_columns = 0;
  formats::Request request;
  std::optional<ColumnRef> file;  // Of @file.
  std::optional<ColumnRef> message;
  std::optional<LikeFilter> like;
  std::vector<FieldFilter> field_filters;

  std::optional<ColumnRef> time;
  TimeStyle time_style;  // What the options tell: --time-format and --now.
  std::optional<Instant> since;
  std::optional<Instant> until;
  std::string bounds_as_written;
  std::optional<std::chrono::seconds> every;
  std::optional<TimeSplit> split;
  std::vector<Rate> rates;

  std::vector<ColumnRef> numbers;  // Each once, however many measures read it.
  std::vector<ColumnRef> texts;
  std::vector<MeasureInput> measures;

  std::vector<ColumnRef> keys;  // The group first.
  std::vector<std::string> key_names;
  bool has_group = false;
  // Of --each. They take turns as the last key field, with their place as the group.
  std::vector<ColumnRef> each_columns;
  std::vector<std::string> each_names;
  std::optional<text::Splitter> splitter;  // Of the last key field.
  size_t ngrams = 1;
  bool counts_patterns = false;  // The last key field is a message, and is counted as its shape.
  std::vector<text::Replacer> replacers;
  std::unique_ptr<const text::CaseFolder> folder;
  std::unique_ptr<const text::KeySet> stop_list;
};

}  // namespace tallyho::select
