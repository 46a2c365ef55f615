#include "input/decompress.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "input/layer.hpp"
#include "input/lookahead.hpp"

namespace tallyho::input {
namespace {

// For the input of each decompressor but the first.
constexpr size_t kInnerBufferSize = 16 * kKiB;

bool is_zstd(Stream& raw) {
  if (has_magic(raw, kZstd.magic)) return true;
  // A skippable frame, such as pzstd starts with.
  const std::string_view head = raw.peek(1);
  return !head.empty() && (head[0] & 0xF0) == 0x50 && raw.starts_with(concat(head[0], "\x2A\x4D\x18"));
}

// Text may start with "BZh" and a level too, so this takes in the mark of the first block, or of the end.
bool is_bzip2(Stream& raw) {
  constexpr size_t kStartSize = 4;
  if (!raw.starts_with(kBzip2.magic)) return false;
  const std::string start(raw.peek(kStartSize).substr(0, kStartSize));
  return start.back() >= '1' && start.back() <= '9' &&
         (has_magic(raw, start + "1AY&SY") || has_magic(raw, start + "\x17rE8P\x90"));
}

class Decompressor final : public Layer {
 public:
  Decompressor(std::unique_ptr<Stream> source, const Compression& compression, const std::string& name,
               size_t buffer_size, std::shared_ptr<CodecMemory> memory, Budget& budget, UnpackQueue* queue)
      : Layer(std::move(source), name, buffer_size, budget),
        compression_(compression),
        memory_(std::move(memory)),
        codec_(compression.make_codec(*memory_)),
        budget_(budget),
        queue_(queue) {}

 private:
  using Outcome = Codec::Outcome;

  size_t produce(std::span<char> into) override {
    std::span<char> out = into;
    while (out.size() == into.size() && decoded_ahead_.empty()) {
      if (state_ == Outcome::member_ended && !start_member()) {
        source().forget_peeked();
        lookahead_.reset();
        return 0;
      }
      if (state_ != Outcome::at_seam || !take_decoded()) decode(out);
      if (state_ == Outcome::failed) report_failure();
    }
    if (decoded_ahead_.empty()) return into.size() - out.size();
    const size_t size = decoded_ahead_.copy(into.data(), into.size());
    decoded_ahead_.remove_prefix(size);
    return size;
  }

  void decode(std::span<char>& out) {
    constexpr size_t kMostAtOnce = 1024 * kMiB;  // Some libraries count in 32 bits.
    const std::string_view offered = pending().substr(0, kMostAtOnce);
    const size_t room = out.size();
    std::string_view in = offered;
    state_ = codec_->decode(in, out);
    consume(offered.size() - in.size());
    if (state_ == Outcome::more && offered.empty() && out.size() == room) {
      fail(name(), ": the ", compression_.name, " data is cut short");
    }
  }

  // Most files are one member without blocks, so nothing is spent at the very start.
  bool take_decoded() {
    if (!lookahead_ && queue_ != nullptr && consumed() != 0 && queue_->try_acquire()) {
      lookahead_.emplace(*queue_, source(), compression_, *codec_, memory_->limit(), budget_);
    }
    const std::optional<Decoded> blocks = lookahead_ ? lookahead_->take(consumed()) : std::nullopt;
    if (!blocks) return false;
    decoded_ahead_ = blocks->bytes;
    consume(blocks->end / 8 - consumed());
    state_ = codec_->pass(*blocks);
    return true;
  }

  // Zeros may pad the data, as on a tape.
  bool start_member() {
    for (std::string_view bytes = pending(); !bytes.empty(); bytes = pending()) {
      const size_t zeros = std::min(bytes.find_first_not_of('\0'), bytes.size());
      consume(zeros);
      if (zeros == bytes.size()) continue;
      if (!may_be_member()) {
        fail(name(), ": the ", compression_.name, " data is whole, but what follows it from byte ",
             consumed() + 1, " is not ", compression_.name);
      }
      if (!codec_->start()) report_failure();
      state_ = compression_.has_blocks ? Outcome::more : Outcome::at_seam;
      return true;
    }
    return false;
  }

  // Or the start of one that is cut short.
  bool may_be_member() {
    const std::string_view magic = compression_.magic;
    return magic.starts_with(pending(magic.size()).substr(0, magic.size())) ||
           compression_of(source()) == &compression_;
  }

  [[noreturn]] void report_failure() const {
    if (!memory_->refused()) fail(name(), ": the ", compression_.name, " data is corrupt");
    memory_->fail_for(name(), concat("the ", compression_.name, " window"));
  }

  const Compression& compression_;
  std::shared_ptr<CodecMemory> memory_;
  std::unique_ptr<Codec> codec_;
  Budget& budget_;
  UnpackQueue* queue_;
  std::optional<Lookahead> lookahead_;
  Outcome state_ = Outcome::member_ended;
  std::string_view decoded_ahead_;  // What is left of it.
};

// The library reads the window's size from the header and asks for it, which is all that we want to know.
size_t codec_memory(const Compression& compression, Stream& raw, Budget& budget) {
  if (&compression == &kGzip) return kGzipMemory;
  constexpr size_t kHeaderSize = 1024;
  constexpr size_t kTables = 256 * kKiB;
  CodecMemory memory(budget, kTables);
  const std::unique_ptr<Codec> codec = compression.make_codec(memory);
  std::string_view in = raw.peek(kHeaderSize).substr(0, kHeaderSize);
  char byte = 0;
  std::span<char> out(&byte, 1);
  for (auto state = Codec::Outcome::member_ended;
       state != Codec::Outcome::failed && !in.empty() && !out.empty();) {
    const size_t offered = in.size();
    if (state == Codec::Outcome::member_ended && !codec->start()) break;
    state = codec->decode(in, out);
    if (in.size() == offered) break;
  }
  return memory.wanted() + 64 * kKiB;
}

}  // namespace

bool has_magic(Stream& stream, std::string_view magic) {
  if (stream.starts_with(magic)) return true;
  const std::string_view all = stream.peek(0);
  return all.size() > 1 && magic.starts_with(all);
}

const Compression* compression_of(Stream& stream) {
  if (has_magic(stream, kGzip.magic)) return &kGzip;
  if (has_magic(stream, kXz.magic)) return &kXz;
  if (is_zstd(stream)) return &kZstd;
  return is_bzip2(stream) ? &kBzip2 : nullptr;
}

bool Unpacker::unpack_once(std::unique_ptr<Stream>& stream) {
  const Compression* const compression = compression_of(*stream);
  if (compression == nullptr) return false;
  if (layers_ == kMostLayers) {
    fail(name_, " is compressed more than ", kMostLayers, " times over; decompress it first");
  }
  stream = std::make_unique<Decompressor>(std::move(stream), *compression, name_,
                                          layers_ == 0 ? buffer_size_ : kInnerBufferSize, memory_, budget_,
                                          queue_);
  ++layers_;
  return true;
}

size_t Unpacker::memory_to_unpack(Stream& stream) const {
  const Compression* const compression = compression_of(stream);
  if (compression == nullptr) return 0;
  return codec_memory(*compression, stream, budget_) + (layers_ == 0 ? 0 : kInnerBufferSize);
}

}  // namespace tallyho::input
