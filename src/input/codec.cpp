#include "input/codec.hpp"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <algorithm>
#include <exception>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace tallyho::input {

void* CodecMemory::allocate(size_t size) noexcept {
  size = round_up(size, Block::page_size());
  wanted_ = std::max(wanted_, used_ + size);
  try {
    if (used_ + size <= limit_) {
      used_ += blocks_.emplace_back(budget_, size).size();
      return blocks_.back().data();
    }
  } catch (const std::exception&) {  // It must not pass through the library's C frames.
  }
  refused_ = true;
  return nullptr;
}

void CodecMemory::free(void* address) noexcept {
  const auto block =
      std::ranges::find(blocks_, address, [](const Block& each) -> void* { return each.data(); });
  if (block == blocks_.end()) return;
  used_ -= block->size();
  blocks_.erase(block);
}

void CodecMemory::fail_for(std::string_view name, std::string_view purpose) const {
  if (wanted_ <= limit_) fail(name, ": out of memory for ", purpose);
  // What the plan did not foresee must fit in the reserve.
  fail(name, ": out of memory for ", purpose, "; it needs --memory ",
       size_text(kUnforeseenCodecDivisor * wanted_));
}

void Reservation::resize(size_t size, std::string_view archive) {
  const size_t used = memory_->used_ - charge_.bytes() + size;
  memory_->wanted_ = std::max(memory_->wanted_, used);
  if (used > memory_->limit_) memory_->fail_for(archive, "the archive");
  charge_.resize(size);
  memory_->used_ = used;
}

namespace {

template <class... Size>
void* codec_allocate(void* memory, Size... factors) {
  return static_cast<CodecMemory*>(memory)->allocate((static_cast<size_t>(factors) * ...));
}

void codec_free(void* memory, void* address) { static_cast<CodecMemory*>(memory)->free(address); }

// Runs `call` on one of the libraries that copy zlib's four members.
template <class State>
auto with_buffers(State& state, std::string_view& in, std::span<char>& out, const auto& call) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(in.data()));
  state.avail_in = static_cast<decltype(state.avail_in)>(in.size());
  state.next_out = reinterpret_cast<decltype(state.next_out)>(out.data());
  state.avail_out = static_cast<decltype(state.avail_out)>(out.size());
  const auto result = call(&state);
  in.remove_prefix(in.size() - state.avail_in);
  out = out.last(state.avail_out);
  return result;
}

Codec::Outcome step_of(bool ended, bool sound) {
  if (ended) return Codec::Outcome::member_ended;
  return sound ? Codec::Outcome::more : Codec::Outcome::failed;
}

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

 private:
  inflate_state* state_;
  isal_gzip_header header_{};
  bool in_header_ = true;
};

class ZstdCodec final : public Codec {
 public:
  explicit ZstdCodec(CodecMemory& memory)
      : state_(ZSTD_createDCtx_advanced({codec_allocate<size_t>, codec_free, &memory}), ZSTD_freeDCtx) {}

  // The budget limits the window, in place of the library's default.
  bool start() override {
    return state_ &&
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

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_;
};

class XzCodec final : public Codec {
 public:
  explicit XzCodec(CodecMemory& memory) : allocator_{codec_allocate<size_t, size_t>, codec_free, &memory} {
    state_.allocator = &allocator_;
  }
  XzCodec(const XzCodec&) = delete;
  ~XzCodec() override { lzma_end(&state_); }

  bool start() override { return lzma_stream_decoder(&state_, UINT64_MAX, 0) == LZMA_OK; }

  Outcome decode(std::string_view& in, std::span<char>& out) override {
    const lzma_ret result =
        with_buffers(state_, in, out, [](auto* state) { return lzma_code(state, LZMA_RUN); });
    return step_of(result == LZMA_STREAM_END, result == LZMA_OK || result == LZMA_BUF_ERROR);
  }

 private:
  lzma_allocator allocator_;
  lzma_stream state_{};
};

class Bzip2Codec final : public Codec {
 public:
  explicit Bzip2Codec(CodecMemory& memory)
      : state_{.bzalloc = codec_allocate<int, int>, .bzfree = codec_free, .opaque = &memory} {}
  Bzip2Codec(const Bzip2Codec&) = delete;
  ~Bzip2Codec() override { BZ2_bzDecompressEnd(&state_); }

  bool start() override {
    BZ2_bzDecompressEnd(&state_);
    return BZ2_bzDecompressInit(&state_, 0, 0) == BZ_OK;
  }

  Outcome decode(std::string_view& in, std::span<char>& out) override {
    const int result = with_buffers(state_, in, out, BZ2_bzDecompress);
    return step_of(result == BZ_STREAM_END, result == BZ_OK);
  }

 private:
  bz_stream state_;
};

template <class Kind>
std::unique_ptr<Codec> make_codec(CodecMemory& memory) {
  return std::make_unique<Kind>(memory);
}

}  // namespace

constinit const Compression kGzip{"gzip", "\x1F\x8B", make_codec<GzipCodec>};
constinit const Compression kZstd{"zstd", "\x28\xB5\x2F\xFD", make_codec<ZstdCodec>};
constinit const Compression kXz{"xz", {"\xFD\x37zXZ\0", 6}, make_codec<XzCodec>};
constinit const Compression kBzip2{"bzip2", "BZh", make_codec<Bzip2Codec>};

}  // namespace tallyho::input
