// Turns an input's bytes into UTF-8 text: decompresses, refuses what is not text, converts, drops a byte
// order mark, and ends lines in LF where they end in CR alone.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "input/decompress.hpp"
#include "input/origin.hpp"
#include "input/stream.hpp"
#include "tallyho/query.hpp"

namespace tallyho::input {

struct Decoding {
  Reading reading;
  size_t buffer_size = 0;   // Of each layer's input.
  size_t codec_memory = 0;  // The most that one input's decompressors may take.
};

// The first bytes of a saved result, which is not text and so is never converted.
constexpr std::string_view kSavedMagic = "\x89tallyho\r\n\x1A";
constexpr std::string_view kSavedDamage = "the saved result is cut short or corrupt";

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Whether it starts with the byte order mark of UTF-16 or UTF-32. Consumes nothing.
bool announces_encoding(Stream& stream);

// Throws a usage error unless iconv knows the encoding.
void check_encoding(const std::string& encoding);

// Finds out which conversions an input needs.
class TextDecoder {
 public:
  // `origin` and `decoding` must outlive it. After a Pause, a call may be repeated.
  TextDecoder(std::unique_ptr<Stream> raw, const Origin& origin, const Decoding& decoding,
              std::shared_ptr<CodecMemory> memory, Budget& budget, UnpackQueue* queue = nullptr);
  TextDecoder(std::unique_ptr<Stream> raw, const Origin& origin, const Decoding& decoding, Budget& budget)
      : TextDecoder(std::move(raw), origin, decoding,
                    std::make_shared<CodecMemory>(budget, decoding.codec_memory), budget) {}

  // The decompressed bytes if they are an archive, and then there is no text. Otherwise null.
  std::unique_ptr<Stream> archive();
  // The raw stream itself where its bytes are the text already. Throws Unsuitable if they are not text.
  std::unique_ptr<Stream> text();

 private:
  void refuse_binary();
  void convert_to_utf8();

  std::unique_ptr<Stream> stream_;
  const std::string& name_;
  bool is_optional_;
  const Decoding& decoding_;
  Budget& budget_;
  Unpacker unpacker_;
  bool is_utf8_ = false;
};

}  // namespace tallyho::input
