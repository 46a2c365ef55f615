// Finds where a time ends, quickly for the spellings that a log's first lines have.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "values/time_style.hpp"

namespace tallyho::formats {

class TimeShapes {
 public:
  explicit TimeShapes(const std::string& time_format) : style_{.format = TimeFormat::compile(time_format)} {}

  // The size of the date and time that padded text starts with, or 0.
  [[gnu::always_inline]] size_t size_of(std::string_view text) const {
    for (const Shape& shape : shapes_) {
      if (shape.fits(text)) return shape.size;
    }
    return size_by_parsing(text);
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
      uint8_t outside = 0;
      for (size_t i = 0; i < kWidth; ++i) {  // The compiler makes vector instructions of it.
        const auto above =
            static_cast<uint8_t>(text.data()[i] - low[i]);  // NOLINT(*-subscript-expr): padded.
        outside |= above > range[i] ? 0xFF : 0;
      }
      return outside == 0 && size < text.size() && !starts_with_offset(text.data() + size + 1);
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
