#include "patterns/shape.hpp"

#include <gtest/gtest.h>

#include "support/messages.hpp"
#include "support/text.hpp"

namespace tallyho::testing {
namespace {

std::string shape_of(std::string_view message) {
  Budget budget(kMiB);
  Arena arena(budget);
  const Padded padded(message);
  std::string_view shape = padded.view();
  patterns::replace_with_shapes({&shape, 1}, arena);
  return std::string(shape);
}

// The rules of shape.hpp, a byte at a time.
std::string modelled_shape(const std::string& message) {
  const auto at = [&](size_t i) { return i < message.size() ? message[i] : ' '; };
  const auto is_digit = [&](size_t i) { return at(i) >= '0' && at(i) <= '9'; };
  const auto is_plain = [&](size_t i) {
    return at(i) > ' ' && at(i) <= '~' && !std::string_view("!\"'(),.:;<=>[]`{|}").contains(at(i));
  };
  const auto is_in_piece = [&](size_t i, const std::string& piece) {
    return is_plain(i) || (at(i) == '.' && at(i - 1) != '.' && is_plain(i + 1)) ||
           ((at(i) == ':' || at(i) == ',') && is_digit(i - 1) && is_digit(i + 1)) ||
           (at(i) == ':' && at(i + 1) == '/' && at(i + 2) == '/') || (at(i) == '=' && piece.contains('?'));
  };
  std::string shape;
  for (size_t i = 0; i < message.size();) {
    const bool is_path = at(i) == '/' && is_plain(i + 1);
    std::string piece;
    while (is_in_piece(i, piece)) piece += message[i++];
    shape += is_path || piece.find_first_of("0123456789:=") != std::string::npos ? "<*>" : piece;
    if (piece.empty()) shape += message[i++];
  }
  return shape;
}

TEST(Shape, MasksPiecesWithDigitsAndPaths) {
  EXPECT_EQ(shape_of("took 1,200.5ms at 10:20:30, id=a7 index:4."), "took <*> at <*>, id=<*> index:<*>.");
  EXPECT_EQ(shape_of("GET https://a.example/b?q=c&d=e (/tmp/f) I/O / x"), "GET <*> (<*>) I/O / x");
  EXPECT_EQ(shape_of("loading...5"), "loading...<*>");
  EXPECT_EQ(shape_of(""), "");
}

TEST(Shape, EveryTargetAgreesWithTheModel) {
  for_each_target([] {
    std::mt19937 random(1);
    for (size_t round = 0; round < 5000; ++round) {
      // A long piece carries each kind of state across windows.
      const std::string message =
          odd_message(random, 50) + std::string(random() % 4 * 45, 'x') + odd_message(random, 50);
      ASSERT_EQ(shape_of(message), modelled_shape(message)) << message;
    }
  });
}

TEST(Shape, AWildcardStandsForTheEndOfALongMessage) {
  const std::string head(patterns::kLongestMessage, 'x');
  EXPECT_EQ(shape_of(head), head);
  EXPECT_EQ(shape_of(head + std::string(kMiB, 'y')), head + "<*>");
  EXPECT_EQ(shape_of(" a" + std::string(kMiB, ' ')), "a");

  std::string digits;
  while (digits.size() < kMiB) digits += "1 ";
  EXPECT_LE(shape_of(digits).size(), patterns::kLongestShape);
}

}  // namespace
}  // namespace tallyho::testing
