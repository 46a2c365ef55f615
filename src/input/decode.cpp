#include "input/decode.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "input/layer.hpp"
#include "input/line_ends.hpp"
#include "input/omissions.hpp"
#include "input/signatures.hpp"

namespace tallyho::input {
namespace {

using namespace std::string_view_literals;

// A transfer in text mode changes the line ends in the magic bytes.
bool is_damaged_saved_result(Stream& stream) {
  return has_magic(stream, kSavedMagic.substr(0, kSavedMagic.find('\r'))) && !stream.starts_with(kSavedMagic);
}

const char* announced_encoding(Stream& stream) {
  if (stream.starts_with("\xFF\xFE\0\0"sv) || stream.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  return stream.starts_with("\xFF\xFE") || stream.starts_with("\xFE\xFF") ? "UTF-16" : nullptr;
}

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

// Null on failure, which errno explains.
Converter try_converter(const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  return {reinterpret_cast<intptr_t>(converter) == -1 ? nullptr : converter, iconv_close};
}

Converter open_converter(const std::string& encoding) {
  if (Converter converter = try_converter(encoding.c_str())) return converter;
  if (errno != EINVAL) fail("out of memory for the converter from ", encoding);
  // glibc says the same of a module that it could not load as of a name that it does not know.
  if (!try_converter("UTF-16")) {
    fail("cannot load the converter from ", encoding, ": out of memory, or iconv's modules are missing");
  }
  fail_usage("unknown encoding ", quote(encoding), "; `iconv -l` lists the known ones");
}

// Whether its text has NULs, as in UTF-16: then a lone byte is no character.
bool is_wide(const std::string& encoding) {
  if (encoding.empty()) return false;
  std::array<char, 8> bytes{'a'};
  char* in = bytes.data();
  char* out = in + 1;
  size_t left = 1;
  size_t room = bytes.size() - 1;
  return iconv(open_converter(encoding).get(), &in, &left, &out, &room) == SIZE_MAX;
}

class Transcoder final : public Layer {
 public:
  Transcoder(std::unique_ptr<Stream> source, std::string encoding, const std::string& name,
             size_t buffer_size, Budget& budget)
      : Layer(std::move(source), name, buffer_size, budget),
        encoding_(std::move(encoding)),
        converter_(open_converter(encoding_)) {}

 private:
  static constexpr size_t kLongestCharacter = 16;

  size_t produce(std::span<char> into) override {
    if (spare_.empty()) {
      if (into.size() >= kLongestCharacter) return convert(into);
      spare_ = {spare_bytes_.data(), convert(spare_bytes_)};
    }
    const size_t size = spare_.copy(into.data(), into.size());
    spare_.remove_prefix(size);
    return size;
  }

  size_t convert(std::span<char> into) {
    char* out = into.data();
    size_t room = into.size();
    for (size_t least = 1; room == into.size();) {
      const std::string_view offered = pending(least);
      if (offered.size() < least && least > 1) {
        fail(name(), ": the ", encoding_, " text ends inside a character");
      }
      char* in = const_cast<char*>(offered.data());
      size_t left = offered.size();
      // Without input, iconv gives up a letter that it held back for a combining mark.
      const size_t result = iconv(converter_.get(), offered.empty() ? nullptr : &in, &left, &out, &room);
      consume(offered.size() - left);
      if (result == SIZE_MAX && errno == EILSEQ) {
        fail(name(), ": byte ", consumed() + 1, " is not valid ", encoding_);
      }
      if (offered.empty()) break;
      least = left + 1;
    }
    return into.size() - room;
  }

  std::string encoding_;
  Converter converter_;
  std::array<char, kLongestCharacter> spare_bytes_{};  // For a reader with less room than one character.
  std::string_view spare_;
};

}  // namespace

bool announces_encoding(Stream& stream) { return announced_encoding(stream) != nullptr; }

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) open_converter(encoding);
}

TextDecoder::TextDecoder(std::unique_ptr<Stream> raw, const Origin& origin, const Decoding& decoding,
                         std::shared_ptr<CodecMemory> memory, Budget& budget, UnpackQueue* queue)
    : stream_(std::move(raw)),
      name_(origin.name),
      is_optional_(origin.optional),
      decoding_(decoding),
      budget_(budget),
      unpacker_(origin.name, decoding.buffer_size, std::move(memory), budget, queue) {}

std::unique_ptr<Stream> TextDecoder::archive() {
  if (is_utf8_) return nullptr;
  unpacker_.unpack(stream_);
  return !stream_->starts_with(kSavedMagic) && archive_format_of(*stream_) ? std::move(stream_) : nullptr;
}

// Each step looks at the stream before it changes anything, so it can be repeated after a pause.
std::unique_ptr<Stream> TextDecoder::text() {
  if (!is_utf8_) {
    unpacker_.unpack(stream_);
    if (is_damaged_saved_result(*stream_)) fail(name_, ": ", kSavedDamage);
    if (stream_->starts_with(kSavedMagic)) return std::move(stream_);
    if (decoding_.reading.format != Format::fields || is_optional_) refuse_binary();
    convert_to_utf8();
    is_utf8_ = true;
  }
  if (stream_->starts_with(kByteOrderMark)) stream_->skip(kByteOrderMark.size());
  if (decoding_.reading.delimiter == "\r") return std::move(stream_);
  return with_line_feeds(std::move(stream_), budget_);
}

void TextDecoder::refuse_binary() {
  const auto refuse = [&](const auto&... words) {
    throw Unsuitable(Omission::not_text, concat(name_, words..., ". --format fields counts any bytes"));
  };
  if (const BinaryKind* const kind = binary_kind_of(*stream_)) {
    refuse(unpacker_.layers() == 0 ? " is " : ", once decompressed, is ", kind->name, ", not text; ",
           kind->advice);
  }
  const std::string& given = decoding_.reading.encoding;
  if (const char* const encoding = given.empty() ? unmarked_encoding_of(*stream_) : nullptr) {
    refuse(" looks like ", encoding, " without a byte order mark; read it with --encoding ", encoding);
  }
  // Whoever names a file knows what it is, but a folder may hold anything.
  if (!is_optional_ || !looks_binary(*stream_)) return;
  if (starts_with_hole(*stream_) || !(announces_encoding(*stream_) || is_wide(given))) refuse(" is not text");
}

void TextDecoder::convert_to_utf8() {
  const char* encoding = announced_encoding(*stream_);
  if (encoding == nullptr && !decoding_.reading.encoding.empty() && !stream_->starts_with(kByteOrderMark)) {
    encoding = decoding_.reading.encoding.c_str();
  }
  if (encoding != nullptr) {
    stream_ =
        std::make_unique<Transcoder>(std::move(stream_), encoding, name_, decoding_.buffer_size, budget_);
  }
}

}  // namespace tallyho::input
