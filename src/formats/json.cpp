#include "formats/json.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/json_string.hpp"
#include "formats/log_text.hpp"
#include "formats/suggest.hpp"

namespace tallyho::formats {
namespace {

bool is_blank_json(std::string_view line) { return std::ranges::all_of(line, is_json_space); }

// Where a field may be found, in order of preference.
using Slots = std::vector<size_t>;

class JsonParser final : public Parser {
 public:
  JsonParser(const JsonPaths& paths, std::span<const Slots> fields) : finder_(paths), fields_(fields) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    for (size_t row = 0; row < batch.size; ++row) {
      if (!finder_.find(batch.records[row])) {
        batch.verdicts[row] = is_blank_json(batch.records[row]) ? Verdict::ignored : Verdict::bad;
        continue;
      }
      batch.verdicts[row] = Verdict::parsed;
      for (size_t i = 0; i < fields_.size(); ++i) batch.columns[i][row] = value_of(fields_[i], scratch);
    }
  }

 private:
  std::string_view value_of(const Slots& slots, Arena& scratch) const {
    for (const size_t slot : slots) {
      const std::string_view value = finder_.values().slots[slot];
      if (is_absent_or_null(value)) continue;
      if (value[0] != '"') return value;
      const std::string_view text(value.data() + 1, value.size() - 2);
      if (!finder_.values().has_escapes || text.find('\\') == std::string_view::npos) return text;
      return scratch.commit(unescape_json(scratch.reserve(text.size()), text));
    }
    return kMissing;
  }

  JsonFinder finder_;
  std::span<const Slots> fields_;
};

class JsonLayout final : public Layout {
 public:
  explicit JsonLayout(std::span<const FieldRef> fields) {
    format = "json";
    for (const FieldRef& field : fields) {
      Slots& slots = fields_.emplace_back();
      if (field.is_time()) {
        for (const std::string_view name : kTimeNames) slots.push_back(paths_.add_path(name));
      } else {
        slots.push_back(field.number != 0 ? paths_.add_place(field.number - 1) : paths_.add_path(field.name));
      }
    }
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<JsonParser>(paths_, fields_); }

 private:
  JsonPaths paths_;
  std::vector<Slots> fields_;
};

// Collects the paths of values other than objects, and of an array's first element only.
class PathLister {
 public:
  explicit PathLister(std::vector<std::string>& names) : names_(&names) {}

  void add(std::string_view record) {
    cursor_ = tokens_.start(record);
    list_container();
  }

 private:
  // They bound the memory and the stack.
  static constexpr size_t kMostNames = 200;
  static constexpr size_t kLongestPath = 100;

  void step() { cursor_ = tokens_.next(cursor_); }
  bool at_container() const { return **cursor_ == '{' || **cursor_ == '['; }

  void skip_value() {
    for (size_t depth = 0; depth != 0 || at_container(); step()) {
      if (at_container()) ++depth;
      if (**cursor_ == '}' || **cursor_ == ']') --depth;
    }
  }

  void list_value(std::string_view written_name) {
    const size_t parent_size = path_.size();
    if (parent_size + written_name.size() > kLongestPath) return skip_value();
    path_.append(written_name);
    const char* const end = unescape_json(&path_[parent_size], written_name);
    path_.resize(static_cast<size_t>(end - path_.data()));
    if (**cursor_ != '{' && names_->size() < kMostNames &&
        std::ranges::find(*names_, path_) == names_->end()) {
      if (!path_.empty()) names_->push_back(path_);
    }
    path_ += '.';
    if (at_container()) list_container();
    path_.resize(parent_size);
  }

  void list_container() {
    const bool object = **cursor_ == '{';
    for (size_t place = 0; place == 0 || **cursor_ == ','; ++place) {
      const char* const before = *cursor_;
      step();
      const std::string_view name = between_json_tokens(before, *cursor_);
      if (name.empty() && !at_container()) break;
      if (object) {
        step();
        list_value(name.substr(1, name.size() - 2));
      } else if (place == 0 || path_.empty()) {
        list_value(concat(place));
      } else {
        skip_value();
      }
    }
    step();
  }

  std::vector<std::string>* names_;
  JsonTokens tokens_;
  JsonTokens::Cursor cursor_ = nullptr;
  std::string path_;
};

}  // namespace

bool JsonLineTest::operator()(std::string_view line) {
  const auto first = std::ranges::find_if_not(line, is_json_space);
  return first != line.end() && (*first == '{' || *first == '[') && finder_.find(line);
}

std::unique_ptr<Layout> json_layout(const Request& request, std::string_view head) {
  auto layout = std::make_unique<JsonLayout>(request.fields);
  PathLister lister(layout->names);
  JsonLineTest is_json_line;
  visit_log_lines(head, [&](std::string_view line) {
    if (is_json_line(line)) lister.add(line);
    return wants_more_names(request, layout->names);
  });
  return layout;
}

}  // namespace tallyho::formats
