#include "text/pattern.hpp"

#include <algorithm>
#include <charconv>
#include <new>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "text/pcre.hpp"
#include "text/utf8.hpp"

namespace tallyho::text {
namespace {

bool may_have_case(char byte) { return (byte & 0x80) != 0 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'); }

// The one text that the source matches, or nothing if there may be others.
std::string literal_of(std::string_view source, bool ignore_case) {
  constexpr std::string_view kSpecial = R"(\^$.[|()?*+{)";
  constexpr std::string_view kEscapable = R"(\^$.[]|()?*+{}/-" )";
  std::string literal;
  for (size_t i = 0; i < source.size(); ++i) {
    if (source[i] == '\\' && i + 1 < source.size() && kEscapable.contains(source[i + 1])) {
      ++i;
    } else if (kSpecial.contains(source[i]) || (ignore_case && may_have_case(source[i]))) {
      return {};
    }
    literal += source[i];
  }
  return literal;
}

// Whether it has an escape for a character from 80 to FF in hexadecimal: \xE9, \x{e9} or \351.
bool names_a_high_byte(std::string_view source) {
  for (size_t at = 0; (at = source.find('\\', at)) != std::string_view::npos; at += 2) {
    std::string_view digits = source.substr(at + 1);
    const int base = digits.starts_with('x') ? 16 : 8;
    if (digits.starts_with('x') || digits.starts_with('o')) digits.remove_prefix(1);
    digits = digits.starts_with('{') ? digits.substr(1) : digits.substr(0, base == 16 ? 2 : 3);
    unsigned code = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), code, base);
    if (code >= 0x80 && code <= 0xFF) return true;
  }
  return false;
}

// The place of the name in the first class of one case, or npos.
size_t find_case_class(std::string_view source) {
  for (const std::string_view name : {"[:upper:]", "[:lower:]", "[:^upper:]", "[:^lower:]"}) {
    if (const size_t at = source.find(name); at != std::string_view::npos) {
      return at + name.find_first_of("ul");
    }
  }
  return std::string_view::npos;
}

// Where case is ignored, PCRE2 widens these classes to all letters for bytes, but not for Unicode.
std::string with_case_classes_widened(std::string source, bool ignore_case) {
  const bool heeds_case = source.contains("(?-") || source.contains("(?^");
  if (heeds_case || !(ignore_case || source.starts_with("(?i)"))) return source;
  for (size_t at = 0; (at = find_case_class(source)) != std::string::npos;) source.replace(at, 5, "alpha");
  return source;
}

struct Refusal {
  int error = 0;
  size_t offset = 0;
};

pcre2_code* compile_pcre(std::string_view source, uint32_t options, Refusal& refusal) {
  pcre2_code* const code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(), options,
                                         &refusal.error, &refusal.offset, nullptr);
  if (code == nullptr && refusal.error == PCRE2_ERROR_HEAP_FAILED) throw std::bad_alloc();
  return code;
}

template <class T>
T pcre_info(const pcre2_code* code, uint32_t what) {
  T value{};
  pcre2_pattern_info(code, what, &value);  // Of a null code, it leaves the zero.
  return value;
}

std::vector<std::string> names_of_captures(const pcre2_code* code) {
  std::vector<std::string> names(pcre_info<uint32_t>(code, PCRE2_INFO_CAPTURECOUNT) + 1);
  const auto* entry = pcre_info<const uint8_t*>(code, PCRE2_INFO_NAMETABLE);
  for (auto left = pcre_info<uint32_t>(code, PCRE2_INFO_NAMECOUNT); left > 0; --left) {
    names[size_t{entry[0]} << 8 | entry[1]] = reinterpret_cast<const char*>(entry + 2);
    entry += pcre_info<uint32_t>(code, PCRE2_INFO_NAMEENTRYSIZE);
  }
  return names;
}

}  // namespace

Pattern::Pattern(std::string_view source, bool ignore_case)
    : source_(source), literal_(literal_of(source, ignore_case)) {
  if (is_literal()) return;
  const std::string program = with_case_classes_widened(source_, ignore_case);
  Refusal refusal;
  const auto build = [&](uint32_t options) -> Program {
    pcre2_code* code = compile_pcre(program, options | (ignore_case ? PCRE2_CASELESS : 0), refusal);
    if (code == nullptr) return {};
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return {{code, pcre2_code_free}, pcre_info<size_t>(code, PCRE2_INFO_JITSIZE) != 0};
  };

  const std::string storage = source_ + std::string(kPadding, '\0');
  const std::string_view padded(storage.data(), source.size());
  const bool valid = find_invalid_bytes(padded).count == 0;
  const bool case_classes_may_differ =
      find_case_class(program) != std::string::npos && program.contains("(?");
  if (!valid || (is_ascii(padded) && !case_classes_may_differ)) for_bytes_ = build(PCRE2_NEVER_UTF);
  if (valid) for_unicode_ = build(PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C);
  if (names_a_high_byte(source)) stand_in_ = ValidCopy::StandIn::latin1;

  const pcre2_code* code = (valid ? for_unicode_ : for_bytes_).code.get();
  if (code == nullptr) {
    const std::string_view rest = source.substr(std::min(refusal.offset, source.size()));
    fail_usage("bad pattern ", quote(source), ": ", pcre_message(refusal.error),
               rest.empty() ? ", at its end" : concat(", at ", quote(rest)));
  }
  names_ = names_of_captures(code);
}

size_t Pattern::heap_size() const {
  return pcre_info<size_t>(for_bytes_.code.get(), PCRE2_INFO_SIZE) +
         pcre_info<size_t>(for_unicode_.code.get(), PCRE2_INFO_SIZE);
}

size_t Pattern::code_size() const {
  return pcre_info<size_t>(for_bytes_.code.get(), PCRE2_INFO_JITSIZE) +
         pcre_info<size_t>(for_unicode_.code.get(), PCRE2_INFO_JITSIZE);
}

}  // namespace tallyho::text
