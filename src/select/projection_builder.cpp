// Compiles a query into a projection, and refuses what has no meaning.
#include <algorithm>

#include "base/fail.hpp"
#include "formats/json/element_path.hpp"
#include "measures/measure_type.hpp"
#include "select/column_resolver.hpp"
#include "select/projection.hpp"
#include "select/stop_filter.hpp"
#include "values/number.hpp"
#include "values/time_bound.hpp"

namespace tallyho::select {
namespace {

void check_percent(const std::string& text) {
  const std::optional<Decimal> percent = parse_decimal(text);
  if (!percent || *percent < 0 || *percent > 100 * kDecimalOne) {
    fail_usage("bad percentile ", quote(text), ": expected a number from 0 to 100");
  }
}

class ProjectionBuilder {
 public:
  ProjectionBuilder(const Query& query, Projection& projection)
      : query_(query), projection_(projection), columns_(projection, query.message) {}

  void add_filters() {
    for (const std::string& source : query_.filters.grep) {
      projection_.line_filters.push_back({pattern(source), true});
    }
    for (const std::string& source : query_.filters.exclude) {
      projection_.line_filters.push_back({pattern(source), false});
    }
    if (query_.regex) projection_.regex = pattern(*query_.regex);
    if (query_.all_matches && !query_.regex) {
      fail_usage("--all-matches counts the matches of a pattern; give one with -e");
    }
    projection_.takes_all_matches = query_.all_matches;
    if (query_.like) add_like(*query_.like);
    projection_.request.filters_lines = projection_.filters_lines();
    for (const std::string& source : query_.filters.where) {
      projection_.field_filters.push_back(field_test("-w", source));
    }
    // A comparison reports what is no number, which matters only in the records that the others keep.
    std::stable_partition(
        projection_.field_filters.begin(), projection_.field_filters.end(),
        [](const Projection::FieldFilter& filter) { return !filter.condition.compares_numbers(); });
  }

  void add_time() {
    Instant now = Instant::now();
    if (!query_.filters.started.empty()) now = parse_time_bound(query_.filters.started, now);
    if (!query_.filters.now.empty()) {
      now = parse_time_bound(query_.filters.now, now);
      projection_.time_style.reference = now.seconds;
    }
    projection_.time_style.format = TimeFormat::compile(query_.reading.time_format);
    if (!query_.filters.since.empty()) projection_.since = parse_time_bound(query_.filters.since, now);
    if (!query_.filters.until.empty()) projection_.until = parse_time_bound(query_.filters.until, now);
    projection_.bounds_as_written = concat(projection_.since ? "--since " + quote(query_.filters.since) : "",
                                           projection_.since && projection_.until ? " with " : "",
                                           projection_.until ? "--until " + quote(query_.filters.until) : "");
    projection_.every = query_.every;
    if (query_.every && query_.every->count() <= 0) fail_usage("--every needs a span of at least one second");
    if (!query_.vs_before.empty()) add_split(parse_time_bound(query_.vs_before, now));
    if (!projection_.since && !projection_.until && !projection_.every && !projection_.split) return;
    projection_.time = query_.time.empty() ? columns_.default_time() : columns_.resolve_time(query_.time);
    projection_.request.needs_time = projection_.time->kind == ColumnRef::Kind::field;
  }

  void add_measures() {
    for (const Measure& measure : query_.measures) {
      const MeasureType& type = type_of(measure.kind);
      if (type.reduction == Reduction::percentile) check_percent(measure.percent);
      const ColumnRef column = type.takes_test ? add_rate(measure.field)
                                               : spoken_for_.emplace_back(columns_.resolve(measure.field));
      const bool numeric = type.reads_numbers();
      projection_.measures.push_back({numeric,
                                      find_or_add(numeric ? projection_.numbers : projection_.texts, column),
                                      type.takes_times});
    }
    projection_.request.needs_numbers = !projection_.numbers.empty() || !query_.filters.where.empty();
  }

  void add_group() {
    if (query_.every && !query_.per.empty()) {
      fail_usage("--per and --every both make groups; give one, and name the other field with -k");
    }
    if (query_.each && (query_.every || !query_.per.empty())) {
      fail_usage("--each makes a group of each field, so it cannot be given with ",
                 query_.every ? "--every" : "--per");
    }
    if (query_.every) {
      add_key(columns_.derived(), "time");
      spoken_for_.push_back(*projection_.time);
    } else if (!query_.per.empty()) {
      add_key(columns_.resolve(query_.per), unquoted(query_.per));
      spoken_for_.push_back(projection_.keys[0]);
    }
    if (projection_.split) spoken_for_.push_back(*projection_.time);
    projection_.has_group = !projection_.keys.empty();
  }

  void add_keys(std::span<const Field> found) {
    const bool splits = query_.split != Split::none || query_.ngrams > 0;
    const bool rewrites = splits || query_.patterns;
    const size_t before = projection_.keys.size();
    for (const Field& field : query_.keys) {
      const ColumnRef column = columns_.resolve(field);
      // The group is a column already, though its words and patterns are not.
      const bool is_group = before != 0 && column == projection_.keys[0] && !rewrites;
      if (!is_group) add_key(column, unquoted(field));
      if (projection_.like && projection_.request.needs_message && column.kind == ColumnRef::Kind::field) {
        projection_.like->key = column;
      }
    }
    for (const Field& field : found) add_key(columns_.optional(field), unquoted(field));
    if (query_.keys.empty() && found.empty()) {
      add_default_keys(rewrites || query_.each || (query_.measures.empty() && !query_.every));
    }
    if (splits) add_splitter(query_.each ? 1 : projection_.keys.size() - before);
    if (query_.each) take_keys_in_turn();
    if (splits && query_.patterns) fail_usage("choose one of --patterns, --words, --tokens and --ngrams");
    projection_.counts_patterns = query_.patterns;
    if (!query_.message.empty() && !projection_.message) {
      fail_usage("--message needs --like, or --patterns without -k");
    }
    for (const Replacement& replacement : query_.replacements) {
      projection_.replacers.emplace_back(replacement, query_.ignore_case);
    }
    if (!projection_.replacers.empty() && projection_.keys.size() == (query_.every ? 1 : 0)) {
      fail_usage("--replace rewrites keys, and there is none; name one with -k");
    }
  }

  void add_stop_list() {
    if (query_.stop.empty()) return;
    if (query_.patterns) fail_usage("--stop lists keys, not patterns; leave messages out with -v");
    if (!projection_.has_key()) fail_usage("--stop leaves out keys, and there is none; name one with -k");
    projection_.stop_list = compile_stop_list(query_.stop, projection_);
  }

 private:
  text::Pattern pattern(std::string_view source) const { return {source, query_.ignore_case}; }

  Projection::FieldFilter field_test(std::string_view option, std::string_view source) {
    Condition condition(source, projection_.folder.get(), option);
    const ColumnRef field = columns_.resolve(condition.field());
    return {std::move(condition), field};
  }

  // Returns the column of its outcomes.
  ColumnRef add_rate(std::string_view test) {
    const Projection::Rate& rate =
        projection_.rates.emplace_back(field_test("--rate", test), columns_.derived());
    spoken_for_.push_back(rate.test.column);
    return rate.outcomes;
  }

  void add_split(Instant time) {
    const std::string written = "--vs-before " + quote(query_.vs_before);
    if (projection_.since && *projection_.since >= time) {
      fail_usage("--since leaves no baseline for ", written, "; give the earlier time at which it begins");
    }
    if (projection_.until && *projection_.until <= time) {
      fail_usage("--until leaves nothing but the baseline of ", written, "; give a later time");
    }
    projection_.split = {time, written, find_or_add(projection_.texts, columns_.derived())};
  }

  void add_like(const std::string& source) {
    columns_.message();  // First, since from here on a number is a wildcard.
    Budget unlimited(SIZE_MAX);
    Arena arena(unlimited);
    const patterns::Like like(projection_.folder ? projection_.folder->fold(arena.copy(source), arena)
                                                 : source);
    projection_.like.emplace(source, like);
  }

  void add_key(ColumnRef column, std::string_view name) {
    projection_.keys.push_back(column);
    projection_.key_names.emplace_back(name);
  }

  void take_keys_in_turn() {
    const std::vector<std::string>& names = projection_.key_names;
    const auto other = std::ranges::adjacent_find(names, std::ranges::not_equal_to(), formats::element_depth);
    if (other != names.end() && !query_.keys.empty()) {
      fail_usage("--each cannot rank both ", quote(other[0]), " and ", quote(other[1]),
                 ", since a path with [] has a row for each element; run it for each array");
    }
    projection_.each_columns = std::exchange(projection_.keys, {columns_.derived(), projection_.keys[0]});
    projection_.each_names = std::exchange(projection_.key_names, {"field", "value"});
    projection_.has_group = true;
  }

  void add_default_keys(bool needs_key) {
    const size_t before = projection_.keys.size();
    if (query_.patterns && (projection_.like || !projection_.regex || columns_.named_message())) {
      return add_key(columns_.message(), "pattern");
    }
    if (projection_.like) {
      for (size_t number = 1; number <= projection_.like->pattern.wildcards(); ++number) {
        add_unless_spoken_for(columns_.wildcard(number), std::to_string(number));
      }
    } else if (projection_.regex) {
      add_captures_as_keys();
    }
    if (!needs_key || projection_.keys.size() != before) return;
    add_key(projection_.like    ? columns_.message()
            : projection_.regex ? columns_.capture(0)
                                : ColumnRef{},
            "key");
  }

  void add_unless_spoken_for(ColumnRef column, std::string_view name) {
    if (!std::ranges::contains(spoken_for_, column)) add_key(column, name);
  }

  void add_captures_as_keys() {
    const std::vector<std::string>& names = projection_.regex->capture_names();
    if (names.size() == 1) add_key(columns_.capture(0), "key");
    for (size_t number = 1; number < names.size(); ++number) {
      add_unless_spoken_for(columns_.capture(number),
                            names[number].empty() ? std::to_string(number) : names[number]);
    }
  }

  void add_splitter(size_t fields) {
    if (fields > 1) {
      fail_usage("--words, --tokens and --ngrams split one field, not ", fields, "; name it with -k");
    }
    if (query_.ngrams > kBatchSize) {
      fail_usage("bad --ngrams ", query_.ngrams, ": expected 1 to ", kBatchSize);
    }
    projection_.splitter.emplace(query_.split == Split::tokens ? Split::tokens : Split::words);
    projection_.ngrams = std::max(query_.ngrams, 1U);
  }

  const Query& query_;
  Projection& projection_;
  ColumnResolver columns_;
  std::vector<ColumnRef> spoken_for_;  // By a measure or the group, so not part of the default key.
};

}  // namespace

Projection::Projection(const Query& query, std::span<const Field> found)
    : request{query.reading}, folder(query.ignore_case ? std::make_unique<text::CaseFolder>() : nullptr) {
  ProjectionBuilder builder(query, *this);
  builder.add_filters();
  builder.add_time();
  builder.add_measures();
  builder.add_group();
  builder.add_keys(found);
  builder.add_stop_list();
  request.needs_records = filters_lines() || std::ranges::contains(keys, ColumnRef{});
  request.splits_values = splitter.has_value();
}

}  // namespace tallyho::select
