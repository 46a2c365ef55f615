#include "base/fail.hpp"
#include "input/decode.hpp"
#include "input/file_stream.hpp"
#include "tallyho/stop_list.hpp"

namespace tallyho {

std::string read_stop_list(const std::string& path) {
  constexpr size_t kLongest = 256 * kMiB;
  constexpr size_t kPiece = 4 * kKiB;
  if (path == "-") fail_usage("the list must be a file, since standard input may be what is counted");
  Budget budget(kLongest);
  const Options options;
  Monitor monitor(options);
  const input::Origin origin{.name = path};
  const input::Decoding decoding{.buffer_size = kPiece, .codec_memory = kLongest / 2};
  auto file = std::make_unique<input::FileStream>(os::File::open(budget.system(), path), std::nullopt, budget,
                                                  monitor);
  const std::unique_ptr<input::Stream> text =
      input::TextDecoder(std::move(file), origin, decoding, budget).text();

  std::string lines;
  for (std::string_view piece; !(piece = text->peek(kPiece)).empty(); text->skip(piece.size())) {
    lines += piece;
    if (lines.size() > kLongest) {
      fail(path, " is over ", size_text(kLongest), ", the most for a list of keys");
    }
  }
  if (!lines.empty() && !lines.ends_with('\n')) lines += '\n';
  return lines;
}

}  // namespace tallyho
