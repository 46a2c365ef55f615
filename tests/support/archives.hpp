// Each function makes one member, with a checksum and a small window.
#pragma once

#include <bzlib.h>
#include <gtest/gtest.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>

#include <memory>
#include <string>

namespace tallyho::testing {

inline std::string room_to_compress(const std::string& text) {
  return std::string(text.size() + text.size() / 16 + 1024, '\0');
}

inline uint8_t* bytes_of(std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); }

inline std::string gzip(std::string text) {
  std::string out = room_to_compress(text);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_GZIP;
  stream->next_in = bytes_of(text);
  stream->avail_in = static_cast<uint32_t>(text.size());
  stream->next_out = bytes_of(out);
  stream->avail_out = static_cast<uint32_t>(out.size());
  EXPECT_EQ(isal_deflate_stateless(stream.get()), COMP_OK);
  return out.substr(0, stream->total_out);
}

// The window is as large as the text, up to 512 KiB.
inline std::string zstd(std::string text) {
  std::string out = room_to_compress(text);
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  out.resize(ZSTD_compress2(context.get(), out.data(), out.size(), text.data(), text.size()));
  return out;
}

// The window is 1 MiB.
inline std::string xz(std::string text) {
  std::string out = room_to_compress(text);
  size_t size = 0;
  EXPECT_EQ(lzma_easy_buffer_encode(1, LZMA_CHECK_CRC32, nullptr, bytes_of(text), text.size(), bytes_of(out),
                                    &size, out.size()),
            LZMA_OK);
  return out.substr(0, size);
}

// With each block's size in its header.
inline std::string xz_in_blocks(std::string text, size_t block_size) {
  std::string out = room_to_compress(text);
  const lzma_mt options{.threads = 1, .block_size = block_size, .preset = 0, .check = LZMA_CHECK_CRC64};
  lzma_stream stream{
      .next_in = bytes_of(text), .avail_in = text.size(), .next_out = bytes_of(out), .avail_out = out.size()};
  EXPECT_EQ(lzma_stream_encoder_mt(&stream, &options), LZMA_OK);
  EXPECT_EQ(lzma_code(&stream, LZMA_FINISH), LZMA_STREAM_END);
  out.resize(stream.total_out);
  lzma_end(&stream);
  return out;
}

// A block has up to 100 kB for each level.
inline std::string bzip2_at_level(std::string text, int level) {
  std::string out = room_to_compress(text);
  auto size = static_cast<unsigned>(out.size());
  EXPECT_EQ(BZ2_bzBuffToBuffCompress(out.data(), &size, text.data(), static_cast<unsigned>(text.size()),
                                     level, 0, 0),
            BZ_OK);
  return out.substr(0, size);
}

// The window is 1 MB.
inline std::string bzip2(std::string text) { return bzip2_at_level(std::move(text), 2); }

}  // namespace tallyho::testing
