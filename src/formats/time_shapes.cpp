#include "formats/time_shapes.hpp"

#include "formats/strings.hpp"

namespace tallyho::formats {

TimeShapes::Shape::Shape(std::string_view text, size_t time_size) : size(time_size) {
  const auto allow = [&](size_t i, char first, char last) {
    low[i] = static_cast<uint8_t>(first);
    range[i] = static_cast<uint8_t>(last - first);
  };
  range.fill(0xFF);
  for (size_t i = 0; i < size; ++i) {
    // Syslog pads the day behind the month's name with a space.
    const bool may_be_padding = i >= 2 && i + 2 < size && is_ascii_letter(text[i - 2]) &&
                                text[i - 1] == ' ' && is_digit(text[i + 1]) && text[i + 2] == ' ';
    if (may_be_padding) {
      allow(i, ' ', '9');
    } else if (is_digit(text[i])) {
      allow(i, '0', '9');
    } else if (is_ascii_letter(text[i])) {
      text[i] < 'a' ? allow(i, 'A', 'Z') : allow(i, 'a', 'z');
    } else {
      allow(i, text[i], text[i]);
    }
  }
  allow(size, text[size], text[size]);
}

size_t TimeShapes::learn(std::string_view text) {
  const size_t size = size_of(text);
  const auto fits = [&](const Shape& shape) { return shape.fits(text); };
  if (size != 0 && size < std::min(Shape::kWidth, text.size()) && shapes_.size() < kMostShapes &&
      std::ranges::none_of(shapes_, fits)) {
    shapes_.emplace_back(text, size);
  }
  return size;
}

size_t TimeShapes::size_by_parsing(std::string_view text) const { return leading_time_size(text, style_); }

}  // namespace tallyho::formats
