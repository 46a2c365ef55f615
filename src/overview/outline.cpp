#include "overview/outline.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/every_field.hpp"
#include "formats/name_match.hpp"
#include "overview/head_survey.hpp"
#include "overview/roles.hpp"
#include "values/scanner.hpp"

namespace tallyho::overviews {
namespace {

using enum Topic::Kind;

// A page with more is no overview.
constexpr size_t kMostFields = 100;

bool is_whole_number(std::string_view text) { return std::ranges::all_of(text, is_digit); }

// The filter that keeps errors. Levels are words, or numbers as syslog or as pino and Bunyan have them.
std::string error_test(const Field& level, std::string_view example) {
  if (!is_whole_number(example)) return level + "~(?i)^(er|fat|ftl|crit|severe|panic|alert|emerg)";
  return level + (example.size() == 1 ? " in 0,1,2,3" : " in 50,60");
}

class Outliner {
 public:
  Outliner(const Query& given, std::string_view name, const formats::Head& head,
           const formats::Layout& listed, Budget& budget)
      : given_(given),
        name_(name),
        listed_(listed),
        survey_(given, name, head, listed, budget),
        found_(formats::search_fields(listed, given.reading, name, head.text)),
        outline_{listed.format, listed.type->format()} {}

  Outline outline() && {
    const bool is_table = listed_.type->listing == formats::Listing::columns;
    if (found_.fields.empty()) {
      add_text();
    } else {
      if (is_table || !(add_requests() || add_log())) add_fields();
      add_times();
    }
    return std::move(outline_);
  }

 private:
  // Empty if the input has none of the names.
  Field first_of(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find_if(
        names, [&](std::string_view name) { return std::ranges::contains(found_.fields, name, unquoted); });
    return found == names.end() ? Field() : Field(*found);
  }

  HeadSurvey::Sample sample(const Field& field) const {
    return field.empty() ? HeadSurvey::Sample() : survey_.sample({&field, 1})[0];
  }

  Topic& add(Topic::Kind kind, std::string_view title, const Field& key = {}) {
    Topic& topic = outline_.topics.emplace_back(kind, std::string(title), given_);
    if (!key.empty()) topic.query.keys = {key};
    topic.query.patterns = kind == patterns;
    if (kind != patterns) topic.query.message.clear();
    return topic;
  }

  void add_plain(std::string_view title, const Field& key) {
    if (!key.empty()) add(values, title, key).is_plain = true;
  }

  // A program's log may mention a request now and then.
  bool are_mostly_requests(const Field& status) const {
    const auto [records, statuses] = sample(status);
    const auto is_status = [](std::string_view text) { return text.size() == 3 && is_whole_number(text); };
    return listed_.style.has_request_names ||
           2 * static_cast<size_t>(std::ranges::count_if(statuses, is_status)) > records;
  }

  bool add_requests() {
    const Field status = first_of(kStatusNames);
    const Field route = first_of(kRouteNames);
    if (status.empty() || route.empty() || !are_mostly_requests(status)) return false;
    add_plain("status", status);
    const Field bytes = first_of(kBytesNames);
    const bool has_sizes = !bytes.empty() && std::ranges::all_of(sample(bytes).values, is_whole_number);
    if (has_sizes) {
      add(sizes, "route", route).query.measures = {{Measure::Kind::sum, bytes}};
    } else {
      add_plain("route", route);
    }
    Topic& errors = add(values, "routes with most errors", route);
    errors.query.filters.where.push_back(status + " in 4xx,5xx");
    if (has_sizes) errors.status = status;
    add_plain("client", first_of(kClientNames));
    add_plain("agent", first_of(kAgentNames));
    add_plain("referer", first_of(kRefererNames));
    return true;
  }

  bool add_log() {
    const Field message = given_.message.empty() ? first_of(listed_.type->message_names) : given_.message;
    const Field level = first_of(kLevelNames);
    const Field program = first_of(kProgramNames);
    if (message.empty() || (level.empty() && program.empty())) return false;
    // Not as plain topics: to ask for the level may leave out lines that have a program.
    if (!level.empty()) add(values, "level", level);
    if (!program.empty()) add(values, "program", program);
    add(patterns, "patterns");
    const auto [records, levels] = sample(level);
    add(patterns, "patterns of errors")
        .query.filters.where.push_back(2 * levels.size() <= records ? message + "~(?i)error|fail|fatal"
                                                                    : error_test(level, levels[0]));
    return true;
  }

  void add_fields() {
    std::vector<Field>& fields = found_.fields;
    outline_.notes = found_.notes;
    outline_.has_open_fields = listed_.type->takes_any_name;
    if (fields.size() > kMostFields) {
      outline_.notes.push_back(concat(name_, ": only the first ", kMostFields, " of its ", fields.size(),
                                      " fields are shown; --each ranks them all"));
      fields.resize(kMostFields);
    }
    const std::vector<HeadSurvey::Sample> samples = survey_.sample(fields);
    const char decimal_mark = survey_.decimal_mark(fields);
    for (size_t i = 0; i < fields.size(); ++i) {
      const bool is_number = is_whole_number(fields[i]);
      Topic& topic = add(field, concat(is_number ? "field " : "", unquoted(fields[i])), fields[i]);
      topic.is_plain = true;
      topic.times = survey_.time_style(fields[i], samples[i]);
      topic.decimal_mark = decimal_mark;
      if (is_number) topic.query.reading.format = outline_.format;  // A number alone would be a word.
    }
  }

  void add_text() {
    outline_.format_name = "plain text";
    add(values, "lines");
    add(values, "words").query.split = Split::words;
  }

  // The values of --time to try, in order.
  std::vector<Field> likely_times() const {
    if (!given_.time.empty()) return {given_.time};
    // Unless a field is named, lines that continue a record would count as records.
    if (listed_.has_continuations) return {"time"};
    std::vector<Field> fields;
    // All queries must walk the same array.
    if (!found_.fields[0].contains("[]")) fields.emplace_back();
    for (const Topic& topic : outline_.topics) {
      if (topic.times) fields.push_back(topic.query.keys[0]);
    }
    return fields;
  }

  void add_times() {
    for (const Field& time : likely_times()) {
      const auto [found, doubt] = survey_.times_in(time);
      if (!doubt.empty()) {
        outline_.notes.push_back(concat(name_, " has no histogram: ", doubt));
        return;
      }
      if (found) return add_histogram(time);
    }
    if (given_.time.empty()) return;
    outline_.notes.push_back(
        concat(name_, ": its first records have no time in the field ", quote(given_.time)));
    add_histogram(given_.time);
  }

  void add_histogram(const Field& time) {
    Query& query = add(times, "time").query;
    query.every = std::chrono::seconds(1);
    query.time = time;
    // In a plain log, the time alone would take in lines that the other topics pass over. A filter that every
    // record passes asks for one of their fields too.
    const bool is_behind_header = listed_.format.contains(" in text");
    if (is_behind_header || (listed_.has_continuations && is_whole_number(time))) {
      query.filters.where.push_back(outline_.topics[0].query.keys[0] + "~^");
    }
  }

  const Query& given_;
  std::string_view name_;
  const formats::Layout& listed_;
  HeadSurvey survey_;
  formats::FoundFields found_;
  Outline outline_;
};

}  // namespace

std::optional<Outline> outline_of(const Query& given, std::string_view name, const formats::Head& head,
                                  Budget& budget) {
  if (head.whole() && formats::first_line_of(head.text).empty()) return Outline();
  const std::unique_ptr<formats::Layout> listed = formats::listing_layout(given.reading, name, head);
  if (!listed || (!head.whole() && head.text.size() < formats::bytes_to_search(*listed))) return std::nullopt;
  return Outliner(given, name, head, *listed, budget).outline();
}

}  // namespace tallyho::overviews
