// One object a line. Control characters are always escaped, so the form is safe on a terminal as it is.
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "output/glyphs.hpp"
#include "output/printers.hpp"
#include "text/utf8.hpp"
#include "values/unit_table.hpp"

namespace tallyho::output {
namespace {

constexpr std::string_view kExactSuffix = "_base64";

void put_json_escape(Writer& out, std::string_view bytes, char32_t code) {
  HexBuffer space;
  if (code == '"' || code == '\\' || code == text::Character::kInvalid) {
    out.put('\\');
    put_shown(out, bytes);
  } else if (code == '\t' || code == '\n' || code == '\r') {
    put_shown(out, bytes);
  } else if (code <= 0xFFFF) {
    out.put(spell_hex("\\u", code, 4, space));
  } else {
    out.put(spell_hex("\\u", 0xD800 + ((code - 0x10000) >> 10), 4, space));
    out.put(spell_hex("\\u", 0xDC00 + (code & 0x3FF), 4, space));
  }
}

// The inside of a string. Returns whether the text was valid UTF-8.
bool put_json_text(Writer& out, std::string_view text) {
  const auto special = [](auto bytes) {
    return (bytes < ' ') | (bytes > '~') | (bytes == '"') | (bytes == '\\');
  };
  if (out.put_unless(text, special)) return true;
  bool valid = true;
  size_t written = 0;
  text::Character character;
  for (size_t at = 0; at < text.size(); at += character.size) {
    character = text::first_character(text.substr(at));
    if (character.code != '"' && character.code != '\\' && !text::is_control(character.code)) continue;
    out.put(text.substr(written, at - written));
    put_json_escape(out, text.substr(at, character.size), character.code);
    written = at + character.size;
    valid = valid && character.valid();
  }
  out.put(text.substr(written));
  return valid;
}

void put_base64(Writer& out, std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) {
      bits |= uint32_t{static_cast<uint8_t>(group[i])} << (16 - 8 * i);
    }
    for (size_t i = 0; i < 4; ++i) out.put(i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=');
  }
}

class JsonPrinter final : public StreamPrinter {
 public:
  using StreamPrinter::StreamPrinter;

  void begin(const Header& header) override {
    members_.clear();
    for (const std::string& name : header.numbers) add_member(name);
    for (size_t i = 0; i < std::min(header.units.size(), members_.size()); ++i) {
      members_[i].is_time = header.units[i] == kTime;
    }
    for (const std::string& name : header.keys) add_member(name);
  }

  void row(const Row& row) override {
    auto member = members_.begin();
    for (const std::string_view number : row.numbers) {
      if (member->is_time && !number.empty()) {
        put_key(*member++, number);
        continue;
      }
      out().put(member++->opening);
      out().put(number.empty() ? "null" : number);
    }
    for (const std::string_view key : row.keys) put_key(*member++, key);
    out().put("}\n");
  }

 private:
  struct Member {
    std::string name;     // As the inside of a string.
    std::string opening;  // All that comes before the value.
    bool is_time = false;
  };

  // Parsers keep only one of two equal names, so a repeat gets a number: count, count_2.
  void add_member(std::string_view column) {
    std::string base;
    Writer escaper([&](std::string_view text) { base += text; }, 64);
    put_json_text(escaper, column);
    escaper.flush();
    std::string name = base;
    const auto clashes = [&](const Member& other) {
      return name == other.name || name == concat(other.name, kExactSuffix) ||
             concat(name, kExactSuffix) == other.name;
    };
    for (int repeat = 2; std::ranges::any_of(members_, clashes); ++repeat) name = concat(base, '_', repeat);
    members_.push_back({name, concat(members_.empty() ? '{' : ',', '"', name, "\":")});
  }

  void put_key(const Member& member, std::string_view key) {
    out().put(member.opening);
    out().put('"');
    if (!put_json_text(out(), key)) {
      out().put(concat("\",\"", member.name, kExactSuffix, "\":\""));
      put_base64(out(), key);
    }
    out().put('"');
  }

  std::vector<Member> members_;
};

}  // namespace

std::unique_ptr<RowSink> make_json_printer(Write write) {
  return std::make_unique<JsonPrinter>(std::move(write));
}

}  // namespace tallyho::output
