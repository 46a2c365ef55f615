#include "application.hpp"

#include <array>

#include "text.hpp"

namespace bench {
namespace {

using namespace std::string_view_literals;

constexpr std::array kLevels{"INFO"sv, "DEBUG"sv, "WARN"sv, "ERROR"sv};
constexpr std::array kLinks{"for"sv, "to"sv, "from"sv, "in"sv, "of"sv, "on"sv, "is"sv, "not"sv};
constexpr std::array kVariables{"##"sv,
                                "#####"sv,
                                "10.1#.##.1##:5####"sv,
                                "job_########_####"sv,
                                "###.## ms"sv,
                                "0x%%%%%%%%"sv,
                                "/srv/data/part-#####"sv,
                                "node-##.example.com"sv,
                                "#%%%%%%%-%%%%-4%%%-%%%%-%%%%%%%%%%%%"sv};

std::string make_statement(Random& random, const Vocabulary& words) {
  constexpr uint64_t kWords = 1500;
  std::string text(random.favour(kLevels));
  const auto put_word = [&] { words.put_word(text += ' ', random.below(kWords)); };
  put_word();
  for (uint64_t left = random.between(3, 9); left > 0; --left) {
    const uint64_t kind = random.below(20);
    if (kind < 7) {
      put_word();
    } else if (kind < 12) {
      put(text, " ", random.favour(kLinks));
    } else if (kind < 17) {
      put(text, " ", random.favour(kVariables));
    } else if (kind < 19) {
      put_word();
      put(text, "=", random.favour(kVariables), left > 1 ? "," : "");
    } else {
      put(text, " [", random.favour(kVariables), "]");
    }
  }
  return text;
}

}  // namespace

Application::Application(Random random, uint64_t statements) : random_(random), choose_(statements) {
  const Vocabulary words(random.fork(0));
  for (uint64_t rank = 0; rank < statements; ++rank) statements_.push_back(make_statement(random_, words));
}

void Application::put_line(std::string& out, double progress) {
  constexpr double kDay = 86'400'000;
  const auto time = static_cast<uint64_t>(progress * kDay);
  put(out, "2025-06-27 ", Digits{time / 3'600'000, 2}, ":", Digits{time / 60'000 % 60, 2}, ":",
      Digits{time / 1000 % 60, 2}, ",", Digits{time % 1000, 3}, " ");
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const char c : statements_[choose_(random_)]) {
    out += c == '#' || c == '%' ? kDigits[random_.below(c == '#' ? 10 : 16)] : c;
  }
}

}  // namespace bench
