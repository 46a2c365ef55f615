// The tail of a header: the threads, loggers and marks between the level and the message. Compiled once for
// each instruction set.
//
// Where it ends depends on the line alone, so that a line has the same message in any file and any order.
#if defined(TALLYHO_FORMATS_PLAIN_TAIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_FORMATS_PLAIN_TAIL_INL
#undef TALLYHO_FORMATS_PLAIN_TAIL_INL
#else
#define TALLYHO_FORMATS_PLAIN_TAIL_INL
#endif

#include "formats/access/address.hpp"
#include "formats/plain/tokens-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// A pair or a client's address is never a logger's name.
inline bool starts_message(const Token& token) {
  if (token.starts_payload()) return true;
  if (token.kind == Token::Kind::bracket || token.kind == Token::Kind::mark) return false;
  return token.text.contains('=') || (is_digit(token.text[0]) && is_numeric_address(token.text));
}

// Returns the message. A word is part of the tail only once something behind it shows that it is no sentence.
// Android's lines are tagged: they have a label, which may be a plain word.
HWY_NOINLINE inline std::string_view skip_tail(Tokens tokens, bool is_tagged) {
  using enum Token::Kind;
  std::string_view message = tokens.rest();
  Token pending;
  for (size_t index = 0; index < Grammar::kMostTokens; ++index) {
    const Token token = tokens.next();
    const std::string_view rest = tokens.rest();
    if (rest.empty() || starts_message(token)) break;
    const std::string_view gap(end_of(token.text), rest.data());
    if (token.kind == mark) {
      message = rest;
      if (token.text == "-" && index != 0) break;
    } else if (token.kind == bracket) {
      if (pending.is_plain_word()) break;
      message = rest;
    } else if (pending.kind == word) {
      break;
    } else if (token.kind == label) {
      return is_tagged || !token.is_plain_word() || token.text.ends_with(" :") ? rest : message;
    } else if ((gap.contains('\t') || gap.size() > 2) && !token.is_plain_word()) {
      return rest;  // It fills a column.
    }
    pending = token.kind == word && !std::ranges::all_of(token.text, is_digit) ? token : Token();
  }
  return message;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
