#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "input/codecs/library.hpp"

namespace tallyho::input {
namespace {

class ZstdCodec final : public Codec {
 public:
  explicit ZstdCodec(CodecMemory& memory)
      : state_(ZSTD_createDCtx_advanced({codec_allocate<size_t>, codec_free, &memory}), ZSTD_freeDCtx) {}

  // The budget limits the window, in place of the library's default.
  bool start() override {
    return state_ && ZSTD_isError(ZSTD_DCtx_reset(state_.get(), ZSTD_reset_session_only)) == 0 &&
           ZSTD_isError(ZSTD_DCtx_setParameter(state_.get(), ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX)) == 0;
  }

  Outcome decode(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(state_.get(), &to, &from);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return step_of(result == 0, ZSTD_isError(result) == 0);
  }

  std::optional<uint64_t> guess_end(std::string_view bytes, size_t from) const override {
    const size_t at = bytes.find(kZstd.magic, from);
    return at == bytes.npos ? std::nullopt : std::make_optional(8 * at);
  }

  // The library may take the frames of its early versions too.
  bool start_at(Seam /*seam*/, std::string_view bytes) override {
    return (bytes.starts_with(kZstd.magic) || ZSTD_isSkippableFrame(bytes.data(), bytes.size()) != 0) &&
           start();
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_;
};

}  // namespace

constinit const Compression kZstd{"zstd", "\x28\xB5\x2F\xFD", false, make_codec<ZstdCodec>};

}  // namespace tallyho::input
