// Random messages, and their patterns without the engine.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "patterns/model.hpp"

namespace tallyho::testing {

using Messages = std::vector<std::string>;

// Letters alone, and different ones for each number. None is a participle.
inline std::string name_of(size_t number) {
  std::string name = "q";
  for (; number != 0; number /= 16) name += "hjklmnpqrstvwxyz"[number % 16];
  return name;
}

// Up to `most` of the fragments that the rules tell apart.
inline std::string odd_message(std::mt19937& random, size_t most) {
  static const Messages kFragments{" ",      " ",      " ",
                                   " ",      " ",      " ",
                                   "\t",     "\n",     "1",
                                   "1",      "42",     "a",
                                   "ab",     "user",   "Word",
                                   "GET",    ".",      ".",
                                   ":",      ":",      "//",
                                   "/",      "?",      "=",
                                   ",",      ";",      "(",
                                   ")",      "[",      "]",
                                   "<",      ">",      "*",
                                   "<*>",    "\"",     "'",
                                   "-",      "\\",     "@",
                                   "!",      "`",      "{",
                                   "}",      "|",      "~",
                                   "ms",     "Jun",    "com",
                                   "é",      "用",     "…",
                                   "\xFF",   "\x1B",   "\u200B",
                                   "\u00A0", "failed", std::string(1, '\0')};
  std::string message;
  for (size_t left = random() % (most + 1); left > 0; --left) {
    message += kFragments[random() % kFragments.size()];
  }
  return message;
}

// The pattern of each message.
inline Messages patterns_of(const Messages& messages) {
  Budget budget(1024 * kMiB);
  Arena arena(budget);
  std::vector<std::string_view> shapes;
  for (const std::string& message : messages) shapes.push_back(arena.copy(message));
  patterns::replace_with_shapes(shapes, arena);
  std::map<std::string_view, uint64_t> counts;
  for (const std::string_view shape : shapes) ++counts[shape];

  Budget bound(patterns::Model::kMemory);
  const auto for_each_shape = [&](const patterns::Model::Visit& visit) {
    for (const auto& [shape, count] : counts) visit(shape, count);
  };
  const patterns::Model model(for_each_shape, bound);
  const auto sentence = std::make_unique<patterns::Sentence>();
  Messages found;
  for (const std::string_view shape : shapes) found.emplace_back(model.pattern_of(shape, *sentence, arena));
  return found;
}

}  // namespace tallyho::testing
