// Line ends, kinds that are not text, and archives within archives.
#include "input/decode.hpp"

#include "support/archives.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

using namespace std::string_literals;

// Comes in pieces of `step` bytes, with a brief pause before each.
class Pieces final : public input::Stream {
 public:
  Pieces(std::string_view bytes, size_t step, Budget& budget) : Stream(budget), bytes_(bytes), step_(step) {}

 private:
  size_t produce(std::span<char> into) override {
    if (!std::exchange(has_paused_, !has_paused_)) throw input::Pause{.is_brief = true};
    const size_t size = bytes_.copy(into.data(), std::min(into.size(), step_));
    bytes_.remove_prefix(size);
    return size;
  }

  std::string_view bytes_;
  size_t step_;
  bool has_paused_ = false;
};

std::string decoded_in_pieces(std::string_view bytes, size_t step, const Reading& reading = {}) {
  Budget budget(16 * kMiB);
  const input::Origin origin{.name = "f"};
  const input::Decoding decoding{reading, 4 * kKiB, 8 * kMiB};
  input::TextDecoder decoder(std::make_unique<Pieces>(bytes, step, budget), origin, decoding, budget);
  std::unique_ptr<input::Stream> text;
  while (!text) {
    try {
      text = decoder.text();
    } catch (const input::Pause&) {
    }
  }
  std::string all;
  for (std::array<char, 100> piece; !text->ended();) all.append(piece.data(), text->fill(piece));
  return all;
}

void expect_text(const std::string& bytes, const std::string& expected) {
  for (const size_t step : {3, 1000, 100'000}) EXPECT_EQ(decoded_in_pieces(bytes, step), expected) << step;
}

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- != 0) all += text;
  return all;
}

TEST(LineEnds, CarriageReturnsAloneBecomeLineFeeds) {
  expect_text("a\rb", "a\nb");
  expect_text("\ra\r\rb\r", "\na\n\nb\n");
  expect_text("a\rb\rc\n", "a\nb\nc\n");
  expect_text("a\rb\rc\r\n", "a\nb\nc\n");
  expect_text("\"a\nb\",c\r1, \"x\"\"\ny\"\r", "\"a\nb\",c\n1, \"x\"\"\ny\"\n");
  expect_text("5\" disk\r\"open\rb\r", "5\" disk\n\"open\nb\n");
  expect_text(repeated("x", 70'000) + "\rb\r", repeated("x", 70'000) + "\nb\n");
  expect_text(repeated("1,\"a\nb\"\r", 9000), repeated("1,\"a\nb\"\n", 9000));
  expect_text(repeated("a\r", 20'000) + "\nb\nc\r\n", repeated("a\n", 20'000) + "b\nc\n");
}

TEST(LineEnds, AFewLineFeedsMayComeFirst) {
  expect_text("sep=;\r\nk;n\ra;1\r", "sep=;\nk;n\na;1\n");
  expect_text("\nx\ry\rx", "\nx\ny\nx");
  expect_text("a\rb\nc\r", "a\nb\nc\n");
  expect_text("# a\n" + repeated("b\r", 20'000), "# a\n" + repeated("b\n", 20'000));
}

TEST(LineEnds, OtherCarriageReturnsStay) {
  for (const std::string& text :
       {"a\rb\n"s, "a\r\nb\r\n"s, "a\n1%\r2%\r"s, "a\n\rb\rc\rd"s, "a\nb\rc\rd\re\n"s, "a\r\nb\r"s,
        "a\n" + repeated("1%\r", 20'000), "1%\r2%\r3%\ndone\n"s, "\r1%\r2%\r3%\n"s, "\"a\rb\rc\",d\n"s,
        "a\rb\r\"c\nd\n"s, repeated("1%\r", 9000) + "\ndone\n", "a\rb,\"c\n" + repeated("d\n", 20'000)}) {
    expect_text(text, text);
  }
}

TEST(Signatures, NameTheKind) {
  const std::string zip_entry = "PK\3\4" + std::string(26, '\0');
  for (const auto& [bytes, kind] : std::vector<std::pair<std::string, std::string_view>>{
           {"PAR1\x15\4", "Parquet"},
           {"\x37\x7F\6\x82\0\x2D\xE2\x18"s, "write-ahead log"},
           {"\xD9\xD5\5\xF9\x20\xA1\x63\xD7", "journal"},
           {"bplist00\xD1\1\2Qa", "property list"},
           {"Salted__a\xF1qrstuv", "OpenSSL"},
           {"a\0\n\0b\0\n\0"s, "--encoding UTF-16LE"},
           {"\0a\0\r\0\n\x4E\x0A\0\n"s, "--encoding UTF-16BE"},
           {"a\0\0\0\n\0\0\0"s, "--encoding UTF-32LE"},
           {repeated("a\0"s, 900) + "\n\0"s, "--encoding UTF-16LE"},
           {"ORC\n\v\n\3\0"s, "ORC"},
           {"Obj\1\4\x16"s + "avro.schema", "Avro"},
           {"\xFF\xFF\xFF\xFFx\0\0\0"s, "Arrow stream"},
           {zip_entry + "[Content_Types].xml", "xlsx"},
           {zip_entry + "META-INF/MANIFEST.MF", "jar"},
           {"%PDF-1.4\n%\xE2\xE3\xCF\xD3\n", "PDF"},
           {"%PDF-1.1\r\n1 0 obj\n", "PDF"},
           {"\n\r\r\n\x1C\0\0\0\x4D\x3C\x2B\x1A"s, "pcapng"},
           {"\x89PNG\r\n\x1A\n", "PNG"},
           {"X\n\0\0\0\3\0\4"s, "RDS"}}) {
    for (const std::string& input : {bytes, zstd(bytes)}) {
      expect_error(Error::Kind::failure, kind, [&] { decoded_in_pieces(input, 1); });
    }
    EXPECT_FALSE(decoded_in_pieces(bytes, 1, {.format = Format::fields}).empty());
  }
}

TEST(Signatures, TextMayStartAsTheyDo) {
  for (const std::string word : {"PAR1",     "ORC",          "PK",       "Obj",    "%PDF", "%PDF-1.4",
                                 "ARROW1",   "GIF89a",       "BM",       "ID3",    "RIFF", "SQLite format 3",
                                 "LPKSHHRH", "12345678DUCK", "X",        "MZ",     "LZIP", "!<arch>",
                                 "Rar!",     "Salted__",     "bplist00", "070701", "OTTO"}) {
    for (const char* const rest : {"\n", " is 1 0 obj\n", "\1hive\n", "\t\x1B[0m\n"}) {
      expect_text(repeated(word + rest, 200), repeated(word + rest, 200));
    }
  }
}

TEST(Signatures, TextMayHaveNuls) {
  for (const std::string& text : {"PAR1\tx\0y\n"s, "ORC\0ELF\0ORC\0"s, "ID3\0RIFF\0"s, "a\0b\0c\0"s,
                                  "a\0b\0\n"s, "\0a\0\nb\n"s, "a\0\n\0b\nc\n"s, "./a\0./b\n\0"s}) {
    expect_text(text, text);
  }
}

TEST(Layers, AreTakenOffUpToALimit) {
  const std::string bytes = gzip(zstd(xz(bzip2("a\n") + bzip2("b\n"))));
  expect_text(bytes, "a\nb\n");
  expect_error(Error::Kind::failure, "more than 4 times", [&] { decoded_in_pieces(gzip(bytes), 100); });
}

}  // namespace
}  // namespace tallyho::testing
