#include "formats/json/json.hpp"

#include <algorithm>

#include "formats/access/url_fields.hpp"
#include "formats/json/names.hpp"
#include "formats/json/shapes.hpp"
#include "formats/log_lines.hpp"
#include "text/json_string.hpp"

namespace tallyho::formats {
namespace {

bool is_blank_json(std::string_view line) { return std::ranges::all_of(line, is_json_space); }

// Finds the values at some paths: by the shapes of earlier lines where they fit, else by walking.
class JsonFinder {
 public:
  explicit JsonFinder(const JsonPaths& paths) : paths_(&paths), shapes_(paths), walker_(paths) {
    values_.slots.resize(paths.slots());
  }

  // Whether the padded line is one object or array.
  bool find(std::string_view line) {
    if (!shapes_.fit(line, values_)) return walk(line);
    credit_ = std::min(credit_ + 1, kMostCredit);
    return true;
  }

  const JsonValues& values() const { return values_; }

 private:
  static constexpr int kMostCredit = 64;
  static constexpr int kPausedLines = 131'072;

  [[gnu::noinline]] bool walk(std::string_view line) {
    if (!walker_.walk(line, values_)) return false;
    if (paused_for_ != 0) {
      --paused_for_;
    } else if (!shapes_.learn(line, values_) && --credit_ == 0) {
      shapes_ = JsonShapes(*paths_);
      credit_ = kMostCredit;
      paused_for_ = kPausedLines;
    }
    return true;
  }

  const JsonPaths* paths_;
  JsonShapes shapes_;
  JsonWalker walker_;
  JsonValues values_;
  // Trying the graph wastes time if lines seldom fit it. A line that fits adds 1 to the credit, and one that
  // neither fits nor extends the graph subtracts 1. At 0 the graph is emptied, and stays so for kPausedLines.
  int credit_ = kMostCredit;
  int paused_for_ = 0;
};

// Where a field may be found, in order of preference.
using Slots = std::vector<size_t>;

struct JsonQuery {
  JsonPaths paths;
  std::vector<Slots> fields;
  UrlFields url_fields;
  Slots url;  // Empty if `url_fields` is.
};

class JsonParser final : public Parser {
 public:
  explicit JsonParser(const JsonQuery& query) : finder_(query.paths), fields_(query.fields), query_(&query) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    const UrlFields& url_fields = query_->url_fields;
    if (url_fields.empty()) return parse_rows(batch, scratch, [](size_t /*row*/) {});
    RowUrls found;
    parse_rows(batch, scratch, [&](size_t row) {
      if (url_fields.needs_url(batch, row)) found.add(row, url(scratch));
    });
    url_fields.complete(batch, found, scratch);
  }

 private:
  // Calls `after` with each row that parses, while the finder holds its values.
  void parse_rows(RecordBatch& batch, Arena& scratch, const auto& after) {
    for (size_t row = 0; row < batch.size; ++row) {
      if (!finder_.find(batch.records[row])) {
        batch.verdicts[row] = is_blank_json(batch.records[row]) ? Verdict::ignored : Verdict::bad;
        continue;
      }
      batch.verdicts[row] = Verdict::parsed;
      Column* column = batch.columns.data();
      for (const Slots& slots : fields_) (*column++)[row] = value_of(slots, scratch);
      after(row);
    }
  }

  std::string_view url(Arena& scratch) const {
    for (const size_t slot : query_->url) {
      const std::string_view value = finder_.values().slots[slot];
      if (!value.starts_with('"')) continue;
      const std::string_view text(value.data() + 1, value.size() - 2);
      if (may_be_url(text)) return unescaped(text, scratch);
    }
    return kMissing;
  }

  // Null is an empty value. It is not kMissing, since it shows that the input has the field.
  std::string_view value_of(const Slots& slots, Arena& scratch) const {
    std::string_view nothing = kMissing;
    for (const size_t slot : slots) {
      const std::string_view value = finder_.values().slots[slot];
      if (value.empty()) continue;
      if (value[0] == '"') return unescaped({value.data() + 1, value.size() - 2}, scratch);
      if (!is_absent_or_null(value)) return value;
      nothing = value.substr(0, 0);
    }
    return nothing;
  }

  std::string_view unescaped(std::string_view text, Arena& scratch) const {
    if (!finder_.values().has_escapes || text.find('\\') == std::string_view::npos) return text;
    return scratch.commit(text::unescape_json(scratch.reserve(text.size()), text));
  }

  JsonFinder finder_;
  std::span<const Slots> fields_;
  const JsonQuery* query_;
};

class JsonLayout final : public Layout {
 public:
  JsonLayout(const FormatType& format_type, const Request& request)
      : Layout(format_type), query_{.url_fields = UrlFields(request)} {
    style.holds_json = true;
    JsonPaths& paths = query_.paths;
    for (const FieldRef& field : request.fields) {
      Slots& slots = query_.fields.emplace_back();
      if (field.is_time()) {
        for (const std::string_view name : type->time_names) slots.push_back(paths.add_path(name));
      } else {
        slots.push_back(field.number != 0 ? paths.add_place(field.number - 1) : paths.add_path(field.name));
      }
    }
    if (query_.url_fields.empty()) return;
    for (const std::string_view name : kUrlNames) query_.url.push_back(paths.add_path(name));
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<JsonParser>(query_); }

 private:
  JsonQuery query_;
};

bool is_valid_json(std::string_view line) {
  const JsonPaths no_paths;
  JsonValues no_values;
  return JsonWalker(no_paths).walk(line, no_values);
}

}  // namespace

bool looks_like_json(std::string_view line) {
  // Such a line is hardly anything else. One in square brackets may be a plain log, so it is checked in full.
  if (line.starts_with("{\"") && line.ends_with('}')) return true;
  const auto first = std::ranges::find_if_not(line, is_json_space);
  return first != line.end() && (*first == '{' || *first == '[') && is_valid_json(line);
}

bool opens_json_document(std::string_view line) {
  return line.find_first_of("[{") == 0 && line.find_first_not_of("[{ ") == line.find('"') &&
         line.find_last_of("[{,") == line.size() - 1;
}

std::unique_ptr<Layout> json_layout(const FormatType& type, const Request& request, const Head& head) {
  auto layout = std::make_unique<JsonLayout>(type, request);
  NameList names(request, *layout);
  visit_log_lines(*head.lines(), [&](std::string_view line) {
    if (!names.wants_more()) return false;
    if (is_valid_json(line)) add_json_names(line, names);
    return true;
  });
  return layout;
}

}  // namespace tallyho::formats
