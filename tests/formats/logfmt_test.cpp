#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

// The value of `k`, a byte at a time.
std::string logfmt_model(const std::string& line) {
  if (line.find_first_not_of(' ') == std::string::npos) return "";
  std::optional<std::string> value;
  bool has_pair = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '=') continue;
    has_pair = has_pair || (at > 0 && line[at - 1] != ' ' && line[at - 1] != '=');
    const bool wanted = !value && concat(' ', line.substr(0, at)).ends_with(" k");
    std::string text = line.substr(at + 1, line.find(' ', at) - at - 1);
    if (text.starts_with('"')) {
      text.clear();
      for (at += 2; at < line.size() && line[at] != '"'; ++at) {
        if (line[at] == '\\' && (line[at + 1] == '"' || line[at + 1] == '\\')) ++at;
        text += line[at];
      }
      if (at >= line.size()) return "bad";
    }
    if (wanted) value = text;
  }
  return has_pair ? concat(value.value_or("~"), "|~") : "bad";
}

TEST(Logfmt, AgreesWithAModel) {
  const Lines pieces{" k=", " k=\"", "k", " ", "=", "\" ", "\"", "\\", "x", "xxxxxxxxxxx"};
  expect_model("k absent", {.format = Format::logfmt}, pieces, logfmt_model);
}

TEST(Logfmt, TimesLongKeysAndEscapes) {
  expect_values(
      "@ a.rather.long.key 1", {},
      "t=5ms time=12 a.rather.long.kez=1 a.rather.long.key=\"caf\\u00e9\\n\"\nts=13\npanic: a == b\n",
      {"12|café\n|t=5ms", "13|~|ts=13", "bad"});
}

}  // namespace
}  // namespace tallyho::testing
