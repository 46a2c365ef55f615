#include "output/glyphs.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <string>

#include "text/utf8.hpp"

namespace tallyho::output {
namespace {

// How one character is shown.
struct Glyph {
  std::string_view text;
  size_t width;
};

// Whether Markdown would act on the ASCII character at `at`, or make a link or an emoji of what is around it.
bool is_markup(std::string_view text, size_t at) {
  const char next = at + 1 < text.size() ? text[at + 1] : ' ';
  if (text[at] == ':') return next != ' ' && (next < '0' || next > '9');
  if (text[at] == '.') return text.substr(0, at).ends_with("www");
  return std::string_view("\\`*_[]<>|&~$@#").contains(text[at]);
}

std::string_view as_html(std::string_view character) {
  switch (character[0]) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    default: return character;
  }
}

std::string_view spell_control(std::string_view bytes, char32_t code, HexBuffer& space) {
  if (code == '\t') return "\\t";
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (bytes.size() == 1) return spell_hex("\\x", static_cast<uint8_t>(bytes[0]), 2, space);
  return code <= 0xFFFF ? spell_hex("\\u", code, 4, space) : spell_hex("\\U", code, 8, space);
}

void for_each_glyph(std::string_view text, Medium medium, const auto& visit) {
  HexBuffer space;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = text::first_character(text.substr(at));
    const std::string_view bytes = text.substr(at, size);
    if (text::is_control(code)) {
      const std::string_view spelled = spell_control(bytes, code, space);
      visit(Glyph{spelled, spelled.size()});
    } else if (size > 1) {
      visit(Glyph{bytes, static_cast<size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)))});
    } else if (medium == Medium::html) {
      visit(Glyph{as_html(bytes), 1});
    } else {
      if (medium == Medium::markdown && is_markup(text, at)) visit(Glyph{"\\", 1});
      visit(Glyph{bytes, 1});
    }
    at += size;
  }
}

constexpr auto kNotPlainAscii = [](auto bytes) { return (bytes < ' ') | (bytes > '~'); };

}  // namespace

std::string_view spell_hex(std::string_view prefix, uint32_t number, size_t digits, HexBuffer& space) {
  char* next = std::copy(prefix.begin(), prefix.end(), space.data());
  while (digits-- > 0) *next++ = "0123456789ABCDEF"[number >> (4 * digits) & 0xF];
  return {space.data(), next};
}

size_t shown_width(std::string_view text, Medium medium) {
  if (medium == Medium::terminal && std::ranges::none_of(text, kNotPlainAscii)) return text.size();
  size_t width = 0;
  for_each_glyph(text, medium, [&](const Glyph& glyph) { width += glyph.width; });
  return width;
}

size_t put_shown(Writer& out, std::string_view text, Medium medium) {
  if (medium == Medium::terminal && out.put_unless(text, kNotPlainAscii)) return text.size();
  size_t width = 0;
  for_each_glyph(text, medium, [&](const Glyph& glyph) {
    out.put(glyph.text);
    width += glyph.width;
  });
  return width;
}

size_t put_shortened(Writer& out, std::string_view text, size_t width) {
  const size_t whole = shown_width(text);
  if (whole <= width) return put_shown(out, text);
  const size_t head_end = width / 2;
  const size_t tail_start = whole - (width - head_end - 1);
  size_t position = 0;
  size_t taken = 1;
  bool kept = true;
  for_each_glyph(text, Medium::terminal, [&](const Glyph& glyph) {
    // A mark of no width stays or goes with the character that it sits on.
    const bool keep = glyph.width == 0 ? kept : position + glyph.width <= head_end || position >= tail_start;
    if (kept && !keep) out.put("\u2026");
    if (keep) out.put(glyph.text);
    taken += keep ? glyph.width : 0;
    position += glyph.width;
    kept = keep;
  });
  return taken;
}

}  // namespace tallyho::output

std::string tallyho::printable(std::string_view text) {
  std::string shown;
  output::for_each_glyph(text, output::Medium::terminal,
                         [&](const output::Glyph& glyph) { shown += glyph.text; });
  return shown;
}
