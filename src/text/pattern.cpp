#include "text/pattern.hpp"

#include <algorithm>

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
    if (source[i] == '\\' && i + 1 < source.size() &&
        kEscapable.find(source[i + 1]) != std::string_view::npos) {
      ++i;
    } else if (kSpecial.find(source[i]) != std::string_view::npos ||
               (ignore_case && may_have_case(source[i]))) {
      return {};
    }
    literal += source[i];
  }
  return literal;
}

struct Refusal {
  int error = 0;
  size_t offset = 0;
};

pcre2_code* compile_pcre(std::string_view source, uint32_t options, Refusal& refusal) {
  return pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(), options, &refusal.error,
                       &refusal.offset, nullptr);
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
  Refusal refusal;
  const auto build = [&](uint32_t options) -> Program {
    pcre2_code* code = compile_pcre(source_, options | (ignore_case ? PCRE2_CASELESS : 0), refusal);
    if (code == nullptr) return {};
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return {{code, pcre2_code_free}, pcre_info<size_t>(code, PCRE2_INFO_JITSIZE) != 0};
  };
  const std::string padded = source_ + std::string(kPadding, '\0');
  const Census census = take_census({padded.data(), source.size()});
  if (census.invalid || !census.multibyte) for_bytes_ = build(PCRE2_NEVER_UTF);
  if (!census.invalid) for_unicode_ = build(PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C);

  const pcre2_code* code = (census.invalid ? for_bytes_ : for_unicode_).code.get();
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
