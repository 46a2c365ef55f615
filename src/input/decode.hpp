// Turns an input's bytes into UTF-8 text: decompresses, converts, and drops a byte order mark.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "input/stream.hpp"

namespace tallyho::input {

struct Decoding {
  std::string encoding;     // Empty: only what a byte order mark announces.
  size_t buffer_size = 0;   // Of each layer's input.
  size_t codec_memory = 0;  // The most that one decompressor may take.
};

// What a gzip decompressor takes, whatever the archive.
constexpr size_t kGzipMemory = size_t{88} << 10;

// Windows that cannot be known before the run starts get this fraction of the budget.
constexpr size_t kUnforeseenCodecDivisor = 8;

// The first bytes of a saved result, which is not text and so is never converted.
constexpr std::string_view kSavedMagic = "\x89tallyho\r\n\x1A";
constexpr std::string_view kSavedDamage = "the saved result is cut short or corrupt";

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct DecodingNeeds {
  size_t codec_memory = 0;  // For the first member; 0 if the input is not compressed.
  bool converted = false;   // It starts with the byte order mark of UTF-16 or UTF-32.
};

// Judges from the first bytes, and consumes none.
DecodingNeeds decoding_needs(Stream& raw, Budget& budget);

// Throws a usage error unless iconv knows the encoding.
void check_encoding(const std::string& encoding);

// Returns `raw` itself where its bytes are the text already.
std::unique_ptr<Stream> decode(std::unique_ptr<Stream> raw, const std::string& name, const Decoding& decoding,
                               Budget& budget);

}  // namespace tallyho::input
