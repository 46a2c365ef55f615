#include "patterns/words.hpp"

#include <utf8proc.h>

#include "patterns/shape.hpp"
#include "text/utf8.hpp"

namespace tallyho::patterns {
namespace {

// What a character does in a word.
enum class Role : uint8_t {
  separator,
  joiner,  // It is part of a word only between two others.
  symbol,  // It is part of a word, but no word alone.
  letter,
  ideograph,  // A letter of a script that puts no spaces round a variable.
  variable,   // A wildcard, or what could not be pasted back as it is shown.
};

constexpr auto kAsciiRoles = [] {
  std::array<Role, 128> roles{};
  for (size_t code = 0; code < roles.size(); ++code) {
    const auto byte = static_cast<char>(code);
    if (is_capital(byte) || is_small_letter(byte)) roles[code] = Role::letter;
    if ((byte < ' ' && !is_space(byte)) || byte > '~') roles[code] = Role::variable;
  }
  for (const char byte : std::string_view("#$%&*+-/?@\\^_~")) {
    roles[static_cast<uint8_t>(byte)] = Role::symbol;
  }
  roles['.'] = roles['\''] = Role::joiner;
  return roles;
}();

Role role_of(char32_t code) {
  if (text::is_control(code)) return Role::variable;
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  if (category == UTF8PROC_CATEGORY_ND) return Role::variable;
  if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_ZP) return Role::separator;
  const bool is_thai_or_lao = code >= 0xE00 && code < 0xF00;
  return is_thai_or_lao || code >= 0x2E80 ? Role::ideograph : Role::letter;
}

class WordReader {
 public:
  explicit WordReader(std::string_view shape) : shape_(shape), next_(peek(0)) {}

  // At the end, its text is empty. Its kind is only `variable` or `plain`.
  Word read() {
    const size_t gap = at_;
    while (at_ < shape_.size()) {
      const size_t start = at_;
      if (const Role role = take_run(); role >= Role::letter) {
        return {shape_.substr(gap, start - gap), shape_.substr(start, at_ - start),
                role == Role::variable ? Kind::variable : Kind::plain};
      }
    }
    return {shape_.substr(gap)};
  }

 private:
  struct Character {
    Role role = Role::separator;
    size_t size = 1;
  };

  static bool is_in_word(Role role) { return role >= Role::symbol && role != Role::ideograph; }

  Character peek(size_t at) const {
    if (at >= shape_.size()) return {};
    const auto byte = static_cast<uint8_t>(shape_[at]);
    if (byte == '<' && shape_.substr(at).starts_with(kWildcard)) return {Role::variable, kWildcard.size()};
    if (byte < kAsciiRoles.size()) return {kAsciiRoles[byte]};
    const auto [code, size] = text::first_character(shape_.substr(at));
    return {role_of(code), size};
  }

  Role take() {
    at_ += next_.size;
    return std::exchange(next_, peek(at_)).role;
  }

  // Moves past a separator or the characters of a word, and returns the highest of their roles.
  Role take_run() {
    Role highest = take();
    while (highest == Role::ideograph && next_.role == Role::ideograph) take();
    while (is_in_word(highest) &&
           (is_in_word(next_.role) || (next_.role == Role::joiner && is_in_word(peek(at_ + 1).role)))) {
      highest = std::max(highest, take());
    }
    return highest;
  }

  std::string_view shape_;
  size_t at_ = 0;
  Character next_;
};

bool is_date_gap(std::string_view gap) { return trim_spaces(gap).empty() || trim_spaces(gap) == ","; }
bool is_address_gap(std::string_view gap) { return gap == ":" || gap == "::"; }

// Whether a word continues the date or the address that a variable beside it is part of.
bool continues(std::string_view word, std::string_view gap) {
  constexpr size_t kLongestGroup = 4;
  return (is_date_gap(gap) && is_day_or_month(word)) ||
         (is_address_gap(gap) && word.size() % 2 == 0 && word.size() <= kLongestGroup &&
          is_hexadecimal(word));
}

void spread_variables(std::span<Word> words) {
  for (size_t i = words.size(); i-- > 1;) {
    if (words[i].is_variable() && continues(words[i - 1].text, words[i].gap)) {
      words[i - 1].kind = Kind::variable;
    }
  }
  for (size_t i = 1; i < words.size(); ++i) {
    const bool may_be_verb = words[i].text == "may" || words[i].text == "sat";
    if (words[i - 1].is_variable() && !may_be_verb && continues(words[i].text, words[i].gap)) {
      words[i].kind = Kind::variable;
    }
  }
}

}  // namespace

std::span<Word> split_words(std::string_view shape, std::array<Word, kMostWords + 1>& room) {
  WordReader reader(trim_spaces(shape.substr(0, kLongestShape)));
  size_t count = 0;
  for (; !(room[count] = reader.read()).text.empty(); ++count) {
    if (count + 1 < kMostWords) continue;
    room[count++].kind = Kind::variable;
    room[count] = {};
    break;
  }
  for (size_t i = 0; i < count; ++i) {
    if (!room[i].is_variable()) room[i].kind = kind_of(room[i].gap, room[i].text, room[i + 1].gap);
  }
  spread_variables(std::span(room).first(count));
  return std::span(room).first(count + 1);
}

}  // namespace tallyho::patterns
