#include "input/decode.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "input/codec.hpp"

namespace tallyho::input {
namespace {

using namespace std::string_view_literals;

// Also true of a stream that was cut inside `magic`, unless only one byte is left.
bool has_magic(Stream& stream, std::string_view magic) {
  if (stream.starts_with(magic)) return true;
  const std::string_view all = stream.peek(0);
  return all.size() > 1 && magic.starts_with(all);
}

bool is_zstd(Stream& raw) {
  if (has_magic(raw, "\x28\xB5\x2F\xFD")) return true;
  // A skippable frame, such as pzstd starts with.
  const std::string_view head = raw.peek(1);
  return !head.empty() && (head[0] & 0xF0) == 0x50 && raw.starts_with(concat(head[0], "\x2A\x4D\x18"));
}

// Text may start with "BZh" and a level too, so this takes in the mark of the first block, or of the end.
bool is_bzip2(Stream& raw) {
  constexpr size_t kStartSize = 4;
  if (!raw.starts_with("BZh")) return false;
  const std::string start(raw.peek(kStartSize).substr(0, kStartSize));
  return start.back() >= '1' && start.back() <= '9' &&
         (has_magic(raw, start + "1AY&SY") || has_magic(raw, start + "\x17rE8P\x90"));
}

const Compression* compression_of(Stream& raw) {
  if (has_magic(raw, "\x1F\x8B")) return &kGzip;
  if (has_magic(raw, "\xFD\x37zXZ\0"sv)) return &kXz;
  if (is_zstd(raw)) return &kZstd;
  return is_bzip2(raw) ? &kBzip2 : nullptr;
}

// A transfer as text changes the end of the magic bytes.
bool is_damaged_saved_result(Stream& stream) {
  return has_magic(stream, kSavedMagic.substr(0, kSavedMagic.find('\r'))) && !stream.starts_with(kSavedMagic);
}

const char* announced_encoding(Stream& stream) {
  if (stream.starts_with("\xFF\xFE\0\0"sv) || stream.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  return stream.starts_with("\xFF\xFE") || stream.starts_with("\xFE\xFF") ? "UTF-16" : nullptr;
}

// A stream that is made from another.
class Layer : public Stream {
 public:
  Layer(std::unique_ptr<Stream> source, std::string name, const Decoding& decoding, Budget& budget)
      : Stream(budget),
        source_(std::move(source)),
        name_(std::move(name)),
        buffer_size_(decoding.buffer_size) {}

 protected:
  // The unread bytes of the source, at least `least` unless it ends.
  std::string_view pending(size_t least = 1) {
    const std::string_view bytes = source_->peek(0);
    return bytes.size() >= least ? bytes : source_->peek(least, buffer_size_ - kPadding);
  }

  void consume(size_t size) { source_->skip(size); }
  const std::string& name() const { return name_; }

 private:
  std::unique_ptr<Stream> source_;
  std::string name_;
  size_t buffer_size_;
};

class Decompressor final : public Layer {
 public:
  Decompressor(std::unique_ptr<Stream> source, const Compression& compression, const std::string& name,
               const Decoding& decoding, Budget& budget)
      : Layer(std::move(source), name, decoding, budget),
        format_(compression.name),
        memory_(budget, decoding.codec_memory),
        codec_(compression.make_codec(memory_)) {}

 private:
  size_t produce(std::span<char> into) override {
    std::span<char> out = into;
    while (out.size() == into.size() && (in_member_ || start_member())) {
      const std::string_view offered = pending();
      std::string_view in = offered;
      const Codec::Step step = codec_->decode(in, out);
      consume(offered.size() - in.size());
      if (step == Codec::Step::failed) report_failure();
      in_member_ = step == Codec::Step::more;
      if (in_member_ && offered.empty() && out.size() == into.size()) {
        fail(name(), ": the ", format_, " data is cut short");
      }
    }
    return into.size() - out.size();
  }

  // Zeros may pad an archive, as on a tape.
  bool start_member() {
    for (std::string_view bytes = pending(); !bytes.empty(); bytes = pending()) {
      const size_t zeros = std::min(bytes.find_first_not_of('\0'), bytes.size());
      consume(zeros);
      if (zeros == bytes.size()) continue;
      if (!codec_->start()) report_failure();
      return true;
    }
    return false;
  }

  [[noreturn]] void report_failure() const {
    if (!memory_.refused()) fail(name(), ": the ", format_, " data is corrupt");
    // A window that only a later member shows must fit in the part of the budget kept for surprises.
    fail(name(), ": out of memory for the ", format_, " window; it needs --memory ",
         size_text(kUnforeseenCodecDivisor * memory_.wanted()));
  }

  std::string_view format_;
  CodecMemory memory_;
  std::unique_ptr<Codec> codec_;
  bool in_member_ = false;
};

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

Converter open_converter(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    if (errno == EINVAL) {
      fail_usage("unknown encoding ", quote(encoding), "; `iconv -l` lists the known ones");
    }
    fail("out of memory for the converter from ", encoding);
  }
  return {converter, iconv_close};
}

class Transcoder final : public Layer {
 public:
  Transcoder(std::unique_ptr<Stream> source, std::string encoding, const std::string& name,
             const Decoding& decoding, Budget& budget)
      : Layer(std::move(source), name, decoding, budget),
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
      offset_ += offered.size() - left;
      if (result == SIZE_MAX && errno == EILSEQ) {
        fail(name(), ": byte ", offset_ + 1, " is not valid ", encoding_);
      }
      if (offered.empty()) break;
      least = left + 1;
    }
    return into.size() - room;
  }

  std::string encoding_;
  Converter converter_;
  uint64_t offset_ = 0;
  std::array<char, kLongestCharacter> spare_bytes_{};  // For a reader with less room than one character.
  std::string_view spare_;
};

}  // namespace

DecodingNeeds decoding_needs(Stream& raw, Budget& budget) {
  const Compression* compression = compression_of(raw);
  if (compression == nullptr) return {.converted = announced_encoding(raw) != nullptr};
  if (compression == &kGzip) return {.codec_memory = kGzipMemory};
  // The library reads the window's size from the header and asks for it, which is all that we want to know.
  constexpr size_t kHeaderSize = 1024;
  constexpr size_t kTables = 256 * kKiB;
  CodecMemory memory(budget, kTables);
  const std::unique_ptr<Codec> codec = compression->make_codec(memory);
  std::string_view in = raw.peek(kHeaderSize).substr(0, kHeaderSize);
  char byte = 0;
  std::span<char> out(&byte, 1);
  while (codec->start() && codec->decode(in, out) == Codec::Step::member_ended && !in.empty() &&
         !out.empty()) {
  }
  return {.codec_memory = memory.wanted() + 64 * kKiB};
}

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) open_converter(encoding);
}

std::unique_ptr<Stream> decode(std::unique_ptr<Stream> raw, const std::string& name, const Decoding& decoding,
                               Budget& budget) {
  std::unique_ptr<Stream> text = std::move(raw);
  if (const Compression* compression = compression_of(*text)) {
    text = std::make_unique<Decompressor>(std::move(text), *compression, name, decoding, budget);
  }
  if (is_damaged_saved_result(*text)) fail(name, ": ", kSavedDamage);
  const char* encoding = announced_encoding(*text);
  if (encoding == nullptr && !decoding.encoding.empty() && !text->starts_with(kByteOrderMark) &&
      !text->starts_with(kSavedMagic)) {
    encoding = decoding.encoding.c_str();
  }
  if (encoding != nullptr) {
    text = std::make_unique<Transcoder>(std::move(text), encoding, name, decoding, budget);
  }
  if (text->starts_with(kByteOrderMark)) text->skip(kByteOrderMark.size());
  return text;
}

}  // namespace tallyho::input
