// Splits the header of a plain log's line into tokens. Compiled once for each instruction set.
#if defined(TALLYHO_FORMATS_PLAIN_TOKENS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_FORMATS_PLAIN_TOKENS_INL
#undef TALLYHO_FORMATS_PLAIN_TOKENS_INL
#else
#define TALLYHO_FORMATS_PLAIN_TOKENS_INL
#endif

#include "formats/plain/grammar.hpp"
#include "formats/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

class Tokens {
 public:
  HWY_INLINE explicit Tokens(std::string_view padded) : at_(padded.data()), end_(end_of(padded)) {}

  HWY_INLINE std::string_view rest() {
    while (at_ < end_ && is_space_or_tab(*at_)) ++at_;
    return {at_, end_};
  }

  // Takes a time, with any bracket around it or klog's letter before it. `size_of` is as that of TimeShapes.
  // Where there is none, it takes nothing.
  HWY_INLINE Token next_time(const auto& size_of) {
    const std::string_view text = rest();
    if (text.size() < 2) return {};
    const bool has_letter = kKlogLetters[byte(at_)] && is_digit(at_[1]);
    const bool has_bracket = *at_ == '[' || *at_ == '(';
    const char* const start = at_ + (has_letter || has_bracket ? 1 : 0);
    const char* behind = start + size_of(std::string_view(start, end_));
    if (behind == start) return {};
    Token token{Token::Kind::time, {start, behind}};
    if (HWY_UNLIKELY(!is_boundary(behind))) {
      const bool closes = *behind == ']' || *behind == ')';
      behind += closes ? 1 : 0;
      // A comma with no space behind it ends the cell of a table.
      if (behind < end_ && kStops[byte(behind)] && is_boundary(behind + 1)) ++behind;
      const bool has_colon = !closes && *behind == ':' && !(is_digit(behind[-1]) && is_digit(behind[1]));
      behind += has_colon && behind < end_ ? 1 : 0;
      if (!closes && !has_colon && !is_boundary(behind) && *behind != '|' && *behind != '[') return {};
    }
    if (has_letter) token = {token.kind, token.text, Levels::at_start_of(at_).level, true};
    at_ = behind;
    return token;
  }

  HWY_INLINE Token next() {
    if (rest().empty()) return {};
    const auto [level, size] = Levels::at_start_of(at_);
    if (level != nullptr && at_ + size <= end_ && is_boundary(at_ + size)) {
      return take(at_ + size, {Token::Kind::word, {}, level, size > 1 && is_capital(at_[size - 1])});
    }
    // On a copy, so that this object can stay in registers.
    const Token token = Tokens(*this).next_other(at_ + size < end_ ? level : nullptr, size);
    at_ = end_of(token.text);
    return token;
  }

  // The common level that stands out as the next token, or null. It is quick where there is none.
  HWY_INLINE const Level* peek_level() const {
    if (at_ == end_ || (Levels::at_start_of(at_).level == nullptr && *at_ != '[' && *at_ != '<')) {
      return nullptr;
    }
    const Token token = Tokens(*this).next();
    return token.level != nullptr && token.stands_out && token.level->is_common ? token.level : nullptr;
  }

  // Takes the bytes up to the next space or tab.
  HWY_INLINE std::string_view next_word() {
    const char* const start = rest().data();
    at_ = find_byte<1, HalfWindow>(start, end_, ' ', '\t');
    return {start, at_};
  }

 private:
  static constexpr auto kKlogLetters = byte_set("IWEF");
  static constexpr auto kStops = byte_set(",:;");
  static constexpr auto kMarks = byte_set("-|:>*#~.=");

  static HWY_INLINE uint8_t byte(const char* at) { return static_cast<uint8_t>(*at); }
  static HWY_INLINE bool is_capital(char letter) { return letter < 'a'; }
  HWY_INLINE bool is_boundary(const char* at) const { return at >= end_ || is_space_or_tab(*at); }

  HWY_INLINE Token take(const char* behind, Token token) {
    token.text = {std::exchange(at_, behind), behind};
    return token;
  }

  // `level` is that of the first `size` letters, which something else than a space follows.
  HWY_NOINLINE Token next_other(const Level* level, size_t size) {
    if (level != nullptr) {
      if (const Token token = next_joined_level(level, at_ + size); token.level != nullptr) return token;
    }
    if (*at_ == '|') return take(at_ + 1, {Token::Kind::mark});
    if (const char* const close = closing_bracket()) {
      const bool has_colon = close + 1 < end_ && close[1] == ':';
      level = level_within({at_ + 1, close});
      return take(close + (has_colon ? 2 : 1),
                  {has_colon ? Token::Kind::label : Token::Kind::bracket, {}, level, true});
    }
    const char* const behind = find_byte<1, HalfWindow>(at_, end_, ' ', '\t', '|');
    const std::string_view word(at_, behind);
    if (word.size() <= 3 && std::ranges::all_of(word, [](const char& c) { return kMarks[byte(&c)]; })) {
      return take(behind, {word == ":" ? Token::Kind::label : Token::Kind::mark});
    }
    if (word.back() == ':' || word.back() == ']') {
      return take(behind, {Token::Kind::label, {}, level_behind_channel(word), true});
    }
    // A logger's name may be padded to a width, before its colon.
    const char* const colon = Tokens({behind, end_}).rest().data();
    if (colon < end_ && *colon == ':' && is_boundary(colon + 1)) return take(colon + 1, {Token::Kind::label});
    return take(behind, {Token::Kind::word});
  }

  // INFO: and INFO:root:, INFO[0001], INFO|, INFO] and I, or INFO/Worker] and I/Tag(12):
  Token next_joined_level(const Level* level, const char* behind) {
    const bool is_capitals = is_capital(behind[-1]);
    const Token word{Token::Kind::word, {}, level, is_capitals && behind - at_ > 1};
    const Token label{Token::Kind::label, {}, level, behind - at_ > 1};
    switch (*behind) {
      case '|': return take(behind, word);
      case '[': return is_capitals ? take(behind, word) : Token();
      case ']': return take(behind + 1, word);
      case ',': return is_boundary(behind + 1) ? take(behind + 1, word) : Token();
      case '/': return is_capitals ? take(behind + 1, word) : Token();
      case ':': {
        if (is_boundary(behind + 1)) return take(behind + 1, label);
        const char* const second = find_byte<1, HalfWindow>(behind + 1, end_, ':', ' ');
        return is_capitals ? take(second < end_ && *second == ':' ? second + 1 : behind + 1, label) : Token();
      }
      default: return {};
    }
  }

  // Of the one that the next token starts with, or null.
  const char* closing_bracket() const {
    const char open = *at_;
    if (open != '[' && open != '(' && open != '<' && open != '{') return nullptr;
    const char close = open == '(' ? ')' : static_cast<char>(open + 2);
    size_t depth = 1;
    for (const char* at = at_; (at = find_byte(at + 1, end_, open, close)) != end_;) {
      if ((*at == open ? ++depth : --depth) == 0) return at;
    }
    return nullptr;
  }

  // The level that ends the text, if it starts the text or one of `after` stands before it.
  static const Level* last_level(std::string_view text, std::string_view after) {
    size_t start = text.size();
    while (start > 0 && is_ascii_letter(text[start - 1])) --start;
    if (start == text.size() || (start > 0 && !after.contains(text[start - 1]))) return nullptr;
    return Levels::at_start_of(&text[start]).level;
  }

  // [warn], [INFO ], Apache's [core:error] or Serilog's [10:00:00 INF].
  static const Level* level_within(std::string_view text) {
    text = without_outer(text, " ");
    return last_level(text, !text.empty() && is_capital(text.back()) ? ": " : ":");
  }

  // Monolog's app.ERROR: or the user@db:[7]:LOG: of PostgreSQL on RDS.
  static const Level* level_behind_channel(std::string_view label) {
    label.remove_suffix(1);
    return label.size() > 4 && is_capital(label.back()) ? last_level(label, ".:") : nullptr;
  }

  const char* at_;
  const char* end_;
};

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
