// liblzma's decoder of whole streams cannot pass over a block, so this one is made of the same parts.
#include <lzma.h>

#include <array>
#include <utility>

#include "input/codecs/library.hpp"

namespace tallyho::input {
namespace {

struct XzBlockHeader {
  explicit XzBlockHeader(const lzma_allocator* memory) : allocator(memory) {}
  XzBlockHeader(const XzBlockHeader&) = delete;
  ~XzBlockHeader() { lzma_filters_free(filters.data(), allocator); }

  static size_t size_by(uint8_t first_byte) { return lzma_block_header_size_decode(first_byte); }

  bool read(const void* bytes, lzma_check check) {
    const auto* const first = static_cast<const uint8_t*>(bytes);
    lzma_filters_free(filters.data(), allocator);
    block = {.version = 1,
             .header_size = static_cast<uint32_t>(size_by(*first)),
             .check = check,
             .filters = filters.data()};
    return lzma_block_header_decode(&block, allocator, first) == LZMA_OK;
  }

  const lzma_allocator* allocator;
  std::array<lzma_filter, LZMA_FILTERS_MAX + 1> filters{{{.id = LZMA_VLI_UNKNOWN}}};
  lzma_block block{};
};

class XzCodec final : public Codec {
 public:
  explicit XzCodec(CodecMemory& memory) : allocator_{codec_allocate<size_t, size_t>, codec_free, &memory} {
    state_.allocator = &allocator_;
  }
  XzCodec(const XzCodec&) = delete;
  ~XzCodec() override {
    lzma_end(&state_);
    lzma_index_hash_end(index_, &allocator_);
  }

  bool start() override {
    part_ = Part::stream_header;
    gathered_ = 0;
    index_ = lzma_index_hash_init(index_, &allocator_);
    return index_ != nullptr;
  }

  Outcome decode(std::string_view& in, std::span<char>& out) override {
    switch (part_) {
      case Part::stream_header: return read_stream_header(in);
      case Part::block_header: return read_block_header(in, out);
      case Part::block: return read_block(in, out);
      case Part::index: return read_index(in);
      case Part::footer: return read_footer(in);
    }
    std::unreachable();
  }

  // A program that compresses on several threads writes each block's size in its header.
  std::optional<uint64_t> guess_end(std::string_view bytes, size_t /*from*/) const override {
    if (bytes.starts_with(kIndexMark)) return 0;
    if (bytes.empty() || bytes.size() < XzBlockHeader::size_by(bytes.front())) return std::nullopt;
    XzBlockHeader header(nullptr);
    const bool has_size =
        header.read(bytes.data(), flags_.check) && header.block.compressed_size < UINT32_MAX;
    return has_size ? 8 * lzma_block_total_size(&header.block) : 0;
  }

  bool start_at(Seam seam, std::string_view /*bytes*/) override {
    if (!start()) return false;
    flags_.check = static_cast<lzma_check>(seam.setting);
    part_ = Part::block_header;
    return true;
  }

  Seam seam() const override { return {.setting = flags_.check}; }
  uint64_t receipt() const override { return lzma_block_unpadded_size(&header_.block); }
  Outcome pass(const Decoded& blocks) override { return end_block(blocks.receipt, blocks.bytes.size()); }

 private:
  enum class Part : uint8_t { stream_header, block_header, block, index, footer };

  static constexpr char kIndexMark = 0;

  // Whether the buffer has `size` bytes now.
  bool gather(std::string_view& in, size_t size) {
    const size_t taken = in.copy(reinterpret_cast<char*>(&buffer_[gathered_]), size - gathered_);
    in.remove_prefix(taken);
    gathered_ = (gathered_ + taken) % size;
    return taken != 0 && gathered_ == 0;
  }

  Outcome read_stream_header(std::string_view& in) {
    if (!gather(in, LZMA_STREAM_HEADER_SIZE)) return Outcome::more;
    part_ = Part::block_header;
    return lzma_stream_header_decode(&flags_, buffer_.data()) == LZMA_OK ? Outcome::at_seam : Outcome::failed;
  }

  Outcome read_block_header(std::string_view& in, std::span<char>& out) {
    if (in.empty()) return Outcome::more;
    if (gathered_ == 0 && in.starts_with(kIndexMark)) return read_index(in);
    if (!gather(in, XzBlockHeader::size_by(gathered_ == 0 ? in.front() : buffer_[0]))) return Outcome::more;
    part_ = Part::block;
    const bool is_sound =
        header_.read(buffer_.data(), flags_.check) && lzma_block_decoder(&state_, &header_.block) == LZMA_OK;
    return is_sound ? read_block(in, out) : Outcome::failed;
  }

  Outcome read_block(std::string_view& in, std::span<char>& out) {
    const lzma_ret result =
        with_buffers(state_, in, out, [](auto* state) { return lzma_code(state, LZMA_RUN); });
    if (result == LZMA_STREAM_END) return end_block(receipt(), header_.block.uncompressed_size);
    return step_of(false, result == LZMA_OK || result == LZMA_BUF_ERROR);
  }

  Outcome end_block(uint64_t unpadded_size, uint64_t size) {
    part_ = Part::block_header;
    return lzma_index_hash_append(index_, unpadded_size, size) == LZMA_OK ? Outcome::at_seam
                                                                          : Outcome::failed;
  }

  Outcome read_index(std::string_view& in) {
    if (in.empty()) return Outcome::more;
    size_t taken = 0;
    const lzma_ret result =
        lzma_index_hash_decode(index_, reinterpret_cast<const uint8_t*>(in.data()), &taken, in.size());
    in.remove_prefix(taken);
    part_ = result == LZMA_STREAM_END ? Part::footer : Part::index;
    return step_of(false, result == LZMA_OK || result == LZMA_STREAM_END);
  }

  Outcome read_footer(std::string_view& in) {
    if (!gather(in, LZMA_STREAM_HEADER_SIZE)) return Outcome::more;
    lzma_stream_flags footer{};
    return step_of(lzma_stream_footer_decode(&footer, buffer_.data()) == LZMA_OK &&
                       footer.backward_size == lzma_index_hash_size(index_) &&
                       lzma_stream_flags_compare(&flags_, &footer) == LZMA_OK,
                   false);
  }

  lzma_allocator allocator_;
  lzma_stream state_{};
  lzma_stream_flags flags_{};
  XzBlockHeader header_{&allocator_};
  lzma_index_hash* index_ = nullptr;  // Of the blocks so far, which the stream's index must match.
  Part part_ = Part::stream_header;
  std::array<uint8_t, LZMA_BLOCK_HEADER_SIZE_MAX> buffer_{};
  size_t gathered_ = 0;
};

}  // namespace

constinit const Compression kXz{"xz", {"\xFD\x37zXZ\0", 6}, true, make_codec<XzCodec>};

}  // namespace tallyho::input
