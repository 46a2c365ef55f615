// Describes a line whose values have single spaces between them. A template is compiled with the program.
//
//   $name         any word; $_ has no name
//   #name         a number, which may have a sign
//   ~name         a number and "ms"
//   @name         a time
//   *name         a word, or nginx's list of them: "a, b : c"
//   "$name"       a value in quotes, which may hold spaces; [$name] and {$name} likewise
//   #a/#b, $a:$b  a word in pieces; a colon is the word's last one
//   #name?        a bare dash may stand in its place
//   ( A | B | )   the first of these that fits, of which the last may be nothing; they do not nest
//   ...           a line fits if it has all before this; the rest is read as far as it fits
//
// Anything behind the template's end is ignored, since makers add their new fields there.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace tallyho::formats {

// Takes one value, or several words at once.
struct TemplateStep {
  enum class Kind : uint8_t { words, number, milliseconds, list, enclosed };
  static constexpr uint8_t kNowhere = UINT8_MAX;

  uint16_t start = 0;  // Where it is written in the template.
  uint16_t size = 0;
  Kind kind = Kind::words;
  char opener = 0;
  char closer = 0;
  bool is_time = false;
  bool may_be_dash = false;
  bool opens_choice = false;
  uint8_t slashes = 0;           // Between the pieces of a number.
  uint8_t spaces = 0;            // Between its words.
  uint8_t next = 0;              // The step after it, if it fits.
  uint8_t otherwise = kNowhere;  // Within a choice, where to start again if it does not.

  constexpr bool takes_any_words() const { return kind == Kind::words && !is_time; }
};

class LineTemplate {
 public:
  static constexpr size_t kMostSteps = 40;

  consteval LineTemplate(const char* text) : text_(text) {  // NOLINT(google-explicit-constructor)
    size_t choice = 0;
    size_t alternative = 0;
    for (size_t start = 0, end = 0; start < text_.size(); start = end + 1) {
      end = std::min(text_.find(' ', start), text_.size());
      const std::string_view token = text_.substr(start, end - start);
      if (token == "(") {
        choice = alternative = size;
        steps[size].opens_choice = true;
      } else if (token == "|") {
        for (; alternative < size; ++alternative) steps[alternative].otherwise = size;
      } else if (token == ")") {
        close_choice(choice);
      } else if (token == "...") {
        required = size;
      } else {
        add_step(start, token);
      }
    }
    if (required == 0) required = size;
  }

  // The step's names and marks, without what encloses them: "#a/#b".
  constexpr std::string_view written(const TemplateStep& step) const {
    return text_.substr(step.start, step.size);
  }

  // A template that fits the same lines, and yields the same values for the steps whose bits are set. It
  // passes over other words in one step, and stops as early as it can.
  constexpr LineTemplate only(uint64_t wanted) const {
    LineTemplate shorter = *this;
    const auto is_idle = [&](size_t i) { return steps[i].takes_any_words() && (wanted >> i) % 2 == 0; };
    shorter.size = std::max(required, static_cast<uint8_t>(std::bit_width(wanted)));
    // An alternative is taken whole or not at all.
    if (const uint8_t rest = steps[shorter.size - 1U].otherwise; rest != TemplateStep::kNowhere) {
      shorter.size = rest;
    }
    for (size_t i = shorter.size - 1U; i > 0; --i) {
      TemplateStep& first = shorter.steps[i - 1];
      const TemplateStep& second = shorter.steps[i];
      if (is_idle(i - 1) && is_idle(i) && i != required && first.next == i && !second.opens_choice &&
          first.otherwise == second.otherwise) {
        first.spaces = second.spaces + 1;
        first.next = second.next;
      }
    }
    return shorter;
  }

  std::array<TemplateStep, kMostSteps> steps;
  uint8_t size = 0;
  uint8_t required = 0;  // A line must get past this many steps.

 private:
  consteval void add_step(size_t start, std::string_view token) {
    using enum TemplateStep::Kind;
    TemplateStep& step = steps[size];
    step.next = ++size;
    step.may_be_dash = token.ends_with('?');
    token.remove_suffix(step.may_be_dash ? 1 : 0);
    if (std::string_view("\"[{").contains(token[0])) {
      step.kind = enclosed;
      step.opener = token.front();
      step.closer = token.back();
      token = token.substr(1, token.size() - 2);
      ++start;
    }
    if (token[0] == '#') step.kind = number;
    if (token[0] == '~') step.kind = milliseconds;
    if (token[0] == '*') step.kind = list;
    step.is_time = token[0] == '@';
    step.slashes = static_cast<uint8_t>(std::ranges::count(token, '/'));
    step.start = static_cast<uint16_t>(start);
    step.size = static_cast<uint16_t>(token.size());
  }

  // The last step of each alternative leads past the others.
  consteval void close_choice(size_t first) {
    for (size_t i = first; i < size; ++i) {
      if (steps[i].next == steps[i].otherwise) steps[i].next = size;
    }
  }

  std::string_view text_;
};

}  // namespace tallyho::formats
