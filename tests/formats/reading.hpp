// What the tests of all formats ask, and how they check the answer.
#pragma once

#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "base/fail.hpp"
#include "formats/recognize.hpp"
#include "support/chunked.hpp"

namespace tallyho::testing {

using Lines = std::vector<std::string>;
using std::string_literals::operator""s;

// "url 7 @" asks for a name, a number and the time.
inline formats::Request asking(std::string_view fields, const Reading& reading = {}) {
  formats::Request request{.reading = reading, .needs_records = false};
  for (std::istringstream words{std::string(fields)}; !fields.empty() && !words.eof();) {
    std::string word;
    words >> word;
    request.needs_time = request.needs_time || word == "@";
    const bool number = std::isdigit(word[0]) != 0;
    request.fields.push_back({number ? std::stoul(word) : 0, number || word == "@" ? "" : word});
  }
  return request;
}

inline std::unique_ptr<formats::Layout> layout_of(const formats::Request& request, std::string_view head,
                                                  formats::HeadEnd end = formats::HeadEnd::end,
                                                  std::string_view name = "in") {
  formats::check_request(request);
  return formats::recognize(request, name, Padded(head).view(), end);
}

inline void expect_values(std::string_view fields, const Reading& reading, std::string_view text,
                          const Lines& values, size_t piece = 4096) {
  const formats::Request request = asking(fields, reading);
  for_each_target([&] {
    EXPECT_EQ(read_rows(request, *layout_of(request, text), text, piece).values, values)
        << fields << " of " << text.substr(0, 300);
  });
}

inline std::string random_text(std::mt19937& random, const Lines& pieces, size_t longest) {
  std::string text;
  for (size_t count = random() % longest; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

// Checks the parser against `model` on random lines of the given pieces. An empty answer means no record.
void expect_model(std::string_view fields, const Reading& reading, const Lines& pieces, const auto& model) {
  std::mt19937 random(1);
  std::string text;
  Lines values;
  for (size_t i = 0; i < 1500; ++i) {
    const std::string line = random_text(random, pieces, i % 3 == 0 ? 200 : 12);
    text += line + '\n';
    if (std::string value = model(line); !value.empty()) values.push_back(std::move(value));
  }
  expect_values(fields, reading, text, values);
}

inline Lines split_at(const std::string& line, char delimiter) {
  Lines cells(1);
  for (const char byte : line) byte == delimiter ? cells.emplace_back() : cells.back() += byte;
  return cells;
}

constexpr std::string_view kTime = "[10/Oct/2000:13:55:36 -0700]";

inline std::string hit(std::string_view request, std::string_view tail = "200 5") {
  return concat("192.0.2.1 - - ", kTime, " \"", request, "\" ", tail, '\n');
}

}  // namespace tallyho::testing
