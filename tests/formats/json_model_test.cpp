#include <gtest/gtest.h>

#include <map>
#include <set>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

// Recursive descent, a byte at a time. It leaves escapes as they are.
class JsonModel {
 public:
  explicit JsonModel(std::string_view line) : line_(std::string(line) + '\n') {
    skip_spaces();
    sound_ = (line_[at_] == '{' || line_[at_] == '[') && value("") && at_ + 1 == line_.size();
  }

  bool sound() const { return sound_; }
  std::string find(const std::string& path) const {
    if (values_.contains('.' + path)) return values_.at('.' + path);
    return nulls_.contains('.' + path) ? "" : "~";
  }

 private:
  void skip_spaces() { at_ = line_.find_first_not_of(" \t", at_); }
  bool eat(std::string_view text) {
    return line_.compare(at_, text.size(), text) == 0 && (at_ += text.size()) != 0;
  }

  bool digits() {
    const size_t begin = std::exchange(at_, line_.find_first_not_of("0123456789", at_));
    return at_ != begin;
  }

  bool number() {
    eat("-");
    if (!digits() || (eat(".") && !digits())) return false;
    if (!eat("e") && !eat("E")) return true;
    if (!eat("+")) eat("-");
    return digits();
  }

  bool string(std::string& text) {
    const size_t begin = at_;
    while (at_ < line_.size() && line_[at_] != '"') at_ += line_[at_] == '\\' ? 2 : 1;
    text = line_.substr(begin, at_ - begin);
    return at_++ < line_.size();
  }

  bool items(const std::string& path, bool object) {
    skip_spaces();
    if (eat(object ? "}" : "]")) return true;
    for (size_t place = 0; place == 0 || eat(","); ++place) {
      std::string name = std::to_string(place);
      skip_spaces();
      if (object && !(eat("\"") && string(name) && (skip_spaces(), eat(":")))) return false;
      if (!value(concat(path, '.', name))) return false;
    }
    return eat(object ? "}" : "]");
  }

  bool value(const std::string& path) {
    skip_spaces();
    const size_t begin = at_;
    std::string text;
    const bool quoted = eat("\"");
    if (quoted) {
      if (!string(text)) return false;
    } else if (eat("{") || eat("[")) {
      if (!items(path, line_[begin] == '{')) return false;
    } else if (!eat("true") && !eat("false") && !eat("null") && !number()) {
      return false;
    }
    if (line_[begin] == 'n') nulls_.insert(path);
    if (line_[begin] != 'n') values_.emplace(path, quoted ? text : line_.substr(begin, at_ - begin));
    skip_spaces();
    return true;
  }

  std::string line_;
  size_t at_ = 0;
  bool sound_;
  std::map<std::string, std::string> values_;
  std::set<std::string> nulls_;
};

std::string random_json(std::mt19937& random, unsigned depth) {
  const auto spaces = [&] { return std::string(random() % 8 == 0 ? random() % 70 : 0, ' '); };
  const auto pick = [&](const Lines& choices) { return choices[random() % choices.size()]; };
  if (depth == 0) {
    return pick({"0", "-12", "3.25", "1e-7", "123456789012.5", "true", "false", "null", "\"\"", "\"{:,]\"",
                 concat('"', std::string(random() % 90, 'x'), '"'),
                 concat('"', std::string(random() % 70 * 2 + 1, '\\'), "\"\"")});
  }
  const bool object = random() % 3 != 0;
  std::string text;
  for (size_t items = random() % (depth == 1 && random() % 50 == 0 ? 300 : 6); items > 0; --items) {
    if (object) text += concat(spaces(), pick({"\"a\"", "\"b\"", "\"a.b\"", "\"ab\""}), spaces(), ':');
    text += concat(spaces(), random_json(random, random() % depth), spaces(), items > 1 ? "," : "");
  }
  return object ? '{' + text + '}' : '[' + text + ']';
}

void damage(std::string& line, std::mt19937& random) {
  const Lines insertions = {"", "{", "}", "[", "]", ":", ",", "\"", "\\", " ", "1", ".", "e", "-", "null"};
  line.replace(random() % line.size(), random() % 2, insertions[random() % insertions.size()]);
  if (line.find_first_not_of(' ') == std::string::npos) line = "x";
}

void expect_as_modelled(const Lines& lines, const std::string& paths) {
  std::string text = "no document starts so\n";
  Lines expected{"bad"};
  for (const std::string& line : lines) {
    const JsonModel model(line);
    std::string values;
    for (const std::string& path : split_at(paths, ' ')) values += '|' + model.find(path);
    if (model.sound() && values.contains('\\')) continue;
    expected.push_back(model.sound() ? values.substr(1) : "bad");
    text += line + '\n';
  }
  expect_values(paths, {.format = Format::json}, text, expected, text.size());
}

// Lines are followed by near copies of them, which are tried against the shapes learnt so far.
TEST(Json, AgreesWithAPlainModelOnEveryTarget) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    Lines lines;
    for (int originals = 1 + round % 5; originals > 0; --originals) {
      const std::string original = random_json(random, 1 + random() % 4);
      for (int copy = 0; copy < 16; ++copy) {
        lines.push_back(original);
        for (int changes = copy % 3; changes > 0; --changes) damage(lines.back(), random);
      }
    }
    for (const char* paths : {"a a.b b.1 a.b.a", "a.b b", "other"}) expect_as_modelled(lines, paths);
  }
}

// With so few names and leaves, most lines are new ways through pieces that are already known.
std::string terse_json(std::mt19937& random, unsigned depth) {
  if (depth == 0) return Lines{"1", "null", "\"x\""}[random() % 3];
  const bool object = random() % 3 != 0;
  std::string text;
  for (size_t items = random() % 3; items > 0; --items) {
    if (object) text += random() % 2 == 0 ? "\"a\":" : "\"b\":";
    text += terse_json(random, random() % depth) + (items > 1 ? "," : "");
  }
  return object ? '{' + text + '}' : '[' + text + ']';
}

TEST(Json, AgreesWithThatModelWhereShapesMix) {
  std::mt19937 random(1);
  Lines lines;
  while (lines.size() < 3000) {
    lines.push_back(terse_json(random, 3));
    if (random() % 4 == 0) damage(lines.back(), random);
  }
  for (const char* paths : {"a", "a.b b", "a.0 b.1.a"}) expect_as_modelled(lines, paths);
}

}  // namespace
}  // namespace tallyho::testing
