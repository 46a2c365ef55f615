// Kinds of file that are not text, known by their first bytes.
#pragma once

#include <optional>
#include <string_view>

#include "input/stream.hpp"
#include "os/libarchive.hpp"

namespace tallyho::input {

struct BinaryKind {
  std::string_view name;    // With its article.
  std::string_view advice;  // How to turn it into text.
};

// Null for text, and for bytes of no known kind. Consumes nothing.
const BinaryKind* binary_kind_of(Stream& stream);

// Whether the first bytes are too full of NULs or control characters to be text. Consumes nothing.
bool looks_binary(Stream& stream);
// Whether it starts with so many NULs that it is no text in any encoding, as a sparse file does.
bool starts_with_hole(Stream& stream);

constexpr size_t kTarBlockSize = 512;

inline bool is_all_zeros(std::string_view bytes) { return bytes.find_first_not_of('\0') == bytes.npos; }

// None for other bytes, and for the documents and programs that are zip archives inside. Consumes nothing.
std::optional<os::ArchiveFormat> archive_format_of(Stream& stream);

// The name of UTF-16 or UTF-32, with its byte order, where a first line of ASCII shows it. Otherwise null.
// Consumes nothing.
const char* unmarked_encoding_of(Stream& stream);

}  // namespace tallyho::input
