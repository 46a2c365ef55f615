#include <isa-l/igzip_lib.h>

#include "input/codecs/library.hpp"

namespace tallyho::input {
namespace {

class GzipCodec final : public Codec {
 public:
  explicit GzipCodec(CodecMemory& memory)
      : state_(static_cast<inflate_state*>(memory.allocate(sizeof(inflate_state)))) {}

  bool start() override {
    if (state_ == nullptr) return false;
    isal_inflate_init(state_);
    isal_gzip_header_init(&header_);
    in_header_ = true;
    return true;
  }

  Outcome decode(std::string_view& in, std::span<char>& out) override {
    // isal_inflate would read the header too, but forgets its place when the input runs out inside it.
    if (in_header_) {
      const int result =
          with_buffers(*state_, in, out, [&](auto* state) { return isal_read_gzip_header(state, &header_); });
      in_header_ = result != ISAL_DECOMP_OK;
      state_->crc_flag = ISAL_GZIP_NO_HDR_VER;
      return step_of(false, result >= 0);
    }
    const bool sound = with_buffers(*state_, in, out, isal_inflate) == ISAL_DECOMP_OK;
    return step_of(sound && state_->block_state == ISAL_BLOCK_FINISH, sound);
  }

  // Only decoding finds a member's end, so this looks for a likely header.
  std::optional<uint64_t> guess_end(std::string_view bytes, size_t from) const override {
    constexpr size_t kFlagsAt = 3;
    constexpr size_t kEffortAt = 8;
    for (size_t at = from; (at = bytes.find("\x1F\x8B\x08", at)) < bytes.size(); ++at) {
      if (at + kEffortAt >= bytes.size()) break;
      if ((bytes[at + kFlagsAt] & 0xE0) == 0 && (bytes[at + kEffortAt] & ~6) == 0) return 8 * at;
    }
    return std::nullopt;
  }

 private:
  inflate_state* state_;
  isal_gzip_header header_{};
  bool in_header_ = true;
};

}  // namespace

constinit const Compression kGzip{"gzip", "\x1F\x8B", false, make_codec<GzipCodec>};

}  // namespace tallyho::input
