// Finds where a time ends, quickly for the spellings that a log's first lines have.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "values/time_style.hpp"

namespace tallyho::formats {

class TimeShapes {
 public:
  explicit TimeShapes(const std::string& time_format) : style_{.format = TimeFormat::compile(time_format)} {}

  // The size of the date and time that padded text starts with, or 0.
  [[gnu::always_inline]] size_t size_of(std::string_view text) const {
    const size_t size = size_if_known(text);
    return size != 0 ? size : size_by_parsing(text);
  }

  // The same, but 0 too for a spelling that it has not learnt.
  [[gnu::always_inline]] size_t size_if_known(std::string_view text) const {
    for (const Shape& shape : shapes_) {
      if (shape.fits(text)) return shape.size;
    }
    return 0;
  }

  // As size_of(), and later times that are spelt alike are found quickly.
  size_t learn(std::string_view text);

 private:
  static constexpr size_t kMostShapes = 4;

  // A range of values for each byte of a time and for the one behind it.
  struct Shape {
    static constexpr size_t kWidth = 48;

    Shape(std::string_view text, size_t time_size);

    [[gnu::always_inline]] bool fits(std::string_view text) const {
      using Bytes [[gnu::vector_size(16)]] = uint8_t;  // Every processor has vectors of this size.
      const char* const padded = text.data();
      Bytes outside{};
#pragma GCC unroll 3
      for (size_t i = 0; i < kWidth; i += sizeof(Bytes)) {
        outside |=
            std::bit_cast<Bytes>(load<Bytes>(padded + i) - load<Bytes>(&low[i]) > load<Bytes>(&range[i]));
      }
      const auto [first, second] = std::bit_cast<std::array<uint64_t, 2>>(outside);
      return (first | second) == 0 && size < text.size() && !starts_with_offset(padded + size + 1);
    }

    static bool starts_with_offset(const char* text) {
      return (text[0] == '+' || text[0] == '-') && text[1] >= '0' && text[1] <= '9';
    }

    std::array<uint8_t, kWidth> low{};
    std::array<uint8_t, kWidth> range;
    size_t size;
  };

  size_t size_by_parsing(std::string_view text) const;

  TimeStyle style_;
  std::vector<Shape> shapes_;
};

}  // namespace tallyho::formats
