// The decoder of bzip2, against libbz2.
#include <isa-l/crc.h>

#include "input/codecs/bzip2_random.hpp"
#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/unpacked.hpp"

namespace tallyho::testing {
namespace {

std::optional<std::string> unpacked_by_libbz2(std::string bytes) {
  std::string text(kMiB, '\0');
  auto size = static_cast<unsigned>(text.size());
  const int result =
      BZ2_bzBuffToBuffDecompress(text.data(), &size, bytes.data(), static_cast<unsigned>(bytes.size()), 0, 0);
  return result == BZ_OK ? std::make_optional(text.substr(0, size)) : std::nullopt;
}

// Rare bytes get long codes.
std::string skewed_runs(Dice& dice, size_t size, size_t longest_run) {
  std::string text;
  while (text.size() < size) {
    text.append(1 + dice.below(longest_run),
                static_cast<char>(dice.below(1 + dice.below(1 + dice.below(256)))));
  }
  return text;
}

TEST(Bzip2, GivesBackAnyText) {
  Dice dice(1);
  std::vector<std::string> texts{
      "", "a", "aaaa", "baaaa", std::string(259, 'a'), std::string(3 * kMiB, '\xFB')};
  for (const size_t size : {1000, 17'000, 250'000}) {
    for (const size_t longest_run : {1, 6, 600}) texts.push_back(skewed_runs(dice, size, longest_run));
  }
  for (const size_t period : {2, 1024, 3000}) {
    const std::string unit = skewed_runs(dice, period, 1);
    for (texts.emplace_back(); texts.back().size() < 30'000;) texts.back() += unit;
  }
  for (const std::string& text : texts) {
    const std::string bytes = bzip2_at_level(text, 1);
    EXPECT_TRUE(unpacked(bytes) == text) << text.size();
    EXPECT_TRUE(unpacked(bytes, nullptr, text.size() < 20'000 ? 1 : 11) == text) << text.size();
  }
  const std::string largest = skewed_runs(dice, 910'000, 3);
  EXPECT_TRUE(unpacked(bzip2("a") + bzip2_at_level(largest, 9) + bzip2("b")) == 'a' + largest + 'b');
}

TEST(Bzip2, RefusesWhatLibbz2Refuses) {
  Dice dice(2);
  const std::string whole = bzip2_at_level(skewed_runs(dice, 300, 5), 1);
  for (size_t bit = 80; bit < 8 * whole.size(); ++bit) {
    std::string bytes = whole;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
    const std::string text = unpacked(bytes);
    const std::optional<std::string> expected = unpacked_by_libbz2(bytes);
    EXPECT_TRUE(expected ? text == *expected : text.starts_with("f: the bzip2 data is")) << bit;
  }
}

TEST(Bzip2, ReadsRandomisedBlocks) {
  std::string text;
  for (size_t i = 0; text.size() < 300'000; ++i) text += std::to_string(i % 100) + " -\n";
  std::string flipped = text;
  input::undo_randomising(flipped);
  std::string bytes = bzip2_at_level(flipped, 4);

  // The block's checksum is followed by its flag, and is the stream's too, in front of some bits of padding.
  const uint32_t checksum = crc32_ieee(0, bytes_of(text), text.size());
  const uint32_t change = std::byteswap(load<uint32_t>(&bytes[10])) ^ checksum;
  store(&bytes[10], std::byteswap(checksum));
  bytes[14] |= '\x80';
  int sound = 0;
  for (int padding = 0; padding < 8; ++padding) {
    std::string changed = bytes;
    char* const end = &changed[changed.size() - sizeof(uint64_t)];
    store(end, load<uint64_t>(end) ^ std::byteswap(uint64_t{change} << padding));
    if (unpacked_by_libbz2(changed) != text) continue;
    ++sound;
    EXPECT_TRUE(unpacked(changed) == text);
  }
  EXPECT_EQ(sound, 1);
}

}  // namespace
}  // namespace tallyho::testing
