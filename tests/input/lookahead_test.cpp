// Decompressing on many threads gives the bytes and the errors that one thread does.
#include "input/lookahead.hpp"

#include <semaphore>
#include <thread>

#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/scratch.hpp"
#include "support/unpacked.hpp"

namespace tallyho::testing {
namespace {

using namespace std::string_literals;

constexpr input::UnpackPlan kRoomy{64 * kMiB, 8, 1};

std::string unpacked_by_threads(std::string_view bytes, const input::UnpackPlan& plan, size_t step) {
  std::counting_semaphore<> posted(0);
  input::UnpackQueue queue(plan, [&] { posted.release(); });
  std::atomic<bool> is_done = false;
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (posted.acquire(); !is_done; posted.acquire()) queue.work();
    });
  }
  std::string text = unpacked(bytes, &queue, step);
  is_done = true;
  posted.release(threads.size());
  return text;
}

// Returns what one thread makes of the bytes.
std::string expect_the_same(std::string_view bytes, const input::UnpackPlan& plan = kRoomy) {
  std::string expected = unpacked(bytes);
  EagerQueue eager(plan);
  EXPECT_TRUE(unpacked(bytes, &eager) == expected);
  EXPECT_TRUE(unpacked_by_threads(bytes, plan, 777) == expected);
  return expected;
}

std::string numbers(size_t size) {
  std::string text;
  for (size_t i = 0; text.size() < size; ++i) text += concat(i * i % 1009, '\n');
  return text;
}

std::string in_members(std::string_view text, size_t size, std::string (*compress)(std::string)) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); at += size) bytes += compress(std::string(text.substr(at, size)));
  return bytes;
}

std::vector<std::string> in_every_way(const std::string& text, size_t size) {
  return {in_members(text, size, gzip), in_members(text, size, zstd), in_members(text, size, bzip2),
          xz_in_blocks(text, size)};
}

TEST(Lookahead, JobsDecodeAllButTheFirstBlock) {
  const std::string text = numbers(450'000);
  for (const std::string& bytes : {in_members(text, 100'000, gzip), in_members(text, 100'000, zstd),
                                   xz_in_blocks(text, 100'000), bzip2_at_level(text, 1)}) {
    Budget budget(128 * kMiB);
    SteppedStream source(bytes, SIZE_MAX, budget);
    const input::Compression& compression = *input::compression_of(source);
    input::CodecMemory memory(budget, 8 * kMiB);
    const std::unique_ptr<input::Codec> codec = compression.make_codec(memory);
    EagerQueue queue(kRoomy);
    input::Lookahead lookahead(queue, source, compression, *codec, memory.limit(), budget);
    std::string first(text.size(), '\0');
    std::span<char> out = first;
    uint64_t consumed = 0;
    const auto decode_to_seam = [&] {
      for (auto outcome = input::Codec::Outcome::more; outcome == input::Codec::Outcome::more;) {
        std::string_view in = std::string_view(bytes).substr(consumed);
        outcome = codec->decode(in, out);
        source.peek(bytes.size());
        source.skip(bytes.size() - in.size() - consumed);
        consumed = bytes.size() - in.size();
      }
    };
    ASSERT_TRUE(codec->start());
    if (compression.has_blocks) decode_to_seam();
    EXPECT_FALSE(lookahead.take(consumed));
    decode_to_seam();
    std::string all = first.substr(0, first.size() - out.size());
    while (const std::optional<input::Decoded> blocks = lookahead.take(consumed)) {
      all += blocks->bytes;
      source.skip(blocks->end / 8 - consumed);
      consumed = blocks->end / 8;
      codec->pass(*blocks);
    }
    EXPECT_TRUE(all == text) << compression.name << ' ' << all.size();
  }
}

TEST(Lookahead, TakesAnyPlan) {
  const std::string text = numbers(220'000);
  std::vector<std::string> inputs = in_every_way(text, 9000);
  inputs.push_back(bzip2_at_level(text, 1));
  inputs.push_back(in_members(text, 50'000, xz));
  for (const std::string& bytes : inputs) {
    for (const input::UnpackPlan& plan : {kRoomy, {8 * kMiB, 1, 10'000}, {2 * kMiB, 8, 1}}) {
      EXPECT_TRUE(expect_the_same(bytes, plan) == text);
    }
  }
}

TEST(Lookahead, MembersMayDifferAndBePadded) {
  const std::string text = numbers(120'000);
  const std::string zeros(8, '\0');
  for (const std::string& bytes :
       {gzip(text) + gzip("") + zeros + gzip(text) + gzip(text) + zeros,
        zstd(text) + "\x50\x2A\x4D\x18\1\0\0\0x"s + zstd(text) + zeros + zstd(text),
        xz_in_blocks(text, 9000) + zeros + xz(text) + xz_in_blocks(text, 9000),
        bzip2_at_level(text, 1) + bzip2("") + bzip2(text) + zeros + bzip2_at_level(text, 1)}) {
    EXPECT_TRUE(expect_the_same(bytes) == text + text + text);
  }
}

TEST(Lookahead, AMemberMayOutgrowItsJob) {
  const std::string text(6 * kMiB, 'a');
  for (const std::string& bytes : in_every_way(text, 2 * kMiB)) {
    EXPECT_TRUE(expect_the_same(bytes, {4 * kMiB, 4, 1}) == text);
  }
}

TEST(Lookahead, AWholeMemberMayHideInAnother) {
  constexpr size_t kFlagsAt = 3;
  constexpr size_t kExtraAt = 10;
  const auto with_size = [](const std::string& bytes, size_t size_bytes) {
    return static_cast<char>(bytes.size()) + std::string(size_bytes - 1, '\0') + bytes;
  };
  std::string extended = gzip("b\n");
  extended[kFlagsAt] = 4;
  extended.insert(kExtraAt, with_size(gzip("false\n"), 2));
  EXPECT_EQ(expect_the_same(gzip("a\n") + extended + extended + gzip("c\n")), "a\nb\nb\nc\n");
  const std::string skipped = "\x50\x2A\x4D\x18" + with_size(zstd("false\n"), 4);
  EXPECT_EQ(expect_the_same(zstd("a\n") + skipped + zstd("b\n") + skipped + zstd("c\n")), "a\nb\nc\n");
}

// A block lists the bytes that it uses, in 16 bits for each set of 16.
TEST(Lookahead, ABlockOfBzip2MayHoldTheMarkOfOne) {
  constexpr uint64_t kMark = 0x3141'5926'5359;
  std::string letters;
  for (char byte = 0; byte < 48; ++byte) {
    if ((kMark >> (47 - byte) & 1) != 0) letters += byte;
  }
  Dice dice(1);
  std::string text;
  while (text.size() < 330'000) {
    const char letter = letters[dice.below(letters.size())];
    if (!text.ends_with(letter)) text += letter;
  }
  const std::string bytes = bzip2_at_level(text, 1);
  constexpr size_t kListAt = 19;  // And one bit.
  ASSERT_EQ(std::byteswap(load<uint64_t>(&bytes[kListAt])) << 1 >> 16, kMark);
  EXPECT_TRUE(expect_the_same(bytes) == text);
}

TEST(Lookahead, DamageCutsAndGarbageAreTheSameErrors) {
  Dice dice(2);
  for (const std::string& whole : in_every_way(numbers(6000), 1000)) {
    EXPECT_TRUE(expect_the_same(whole + "appended\n").contains(concat("from byte ", whole.size() + 1)));
    for (size_t at = 10; at < whole.size(); at += at + 70 < whole.size() ? 1 + dice.below(150) : 2) {
      SCOPED_TRACE(at);
      expect_the_same(whole.substr(0, at));
      std::string changed = whole;
      changed[at] = static_cast<char>(changed[at] ^ 1 << dice.below(8));
      expect_the_same(changed);
    }
  }
}

// Each block is sound, so only the check of the whole stream can tell.
TEST(Lookahead, TheStreamsOwnCheckIsMade) {
  std::string bytes = bzip2_at_level(numbers(250'000), 1);
  bytes[bytes.size() - 2] ^= 1;
  EXPECT_EQ(expect_the_same(bytes), "f: the bzip2 data is corrupt");

  bytes = xz_in_blocks(numbers(5000), 1000);
  const std::string one = xz_in_blocks(numbers(5000).substr(0, 1000), 1000);
  constexpr size_t kHeaderSize = 12;
  const size_t index_size = 4 * (load<uint32_t>(&one[one.size() - 8]) + size_t{1});
  const std::string block = one.substr(kHeaderSize, one.size() - 2 * kHeaderSize - index_size);
  ASSERT_EQ(bytes.find(block), kHeaderSize);
  EXPECT_EQ(expect_the_same(bytes.insert(kHeaderSize, block)), "f: the xz data is corrupt");
}

TEST(Lookahead, WholeRunsCountTheSame) {
  Scratch scratch;
  const std::string text = numbers(60'000);
  const Query query{.order = {.top = Order::kAll}};
  const Inputs plain(3, {scratch.file(text)});
  const Answer expected = ask(query, plain);
  for (const std::string& bytes : in_every_way(text, 3000)) {
    for (const unsigned threads : {2U, 16U}) {
      const Conditions conditions{.memory = 256 * kMiB, .threads = threads, .chunk_size = 1000};
      const Inputs inputs{{scratch.file(bytes)}, {scratch.pipe(bytes)}, {scratch.file(gzip(bytes))}};
      EXPECT_EQ(ask(query, inputs, conditions).rows, expected.rows);
      const Inputs cut{{scratch.file(bytes.substr(0, bytes.size() - 1))}};
      EXPECT_THROW(ask(query, cut, conditions), Error);
    }
  }
}

}  // namespace
}  // namespace tallyho::testing
