#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "tallyho/query.hpp"
#include "text/alphabet.hpp"

namespace tallyho::text {

// Finds the tokens or the words of a text; both are called words here. Immutable.
class Splitter {
 public:
  explicit Splitter(Split split);

  // Moves words from the front of padded `text` to `words`, which has room for 1 to kBatchSize, and returns
  // how many. If they do not fill it, the text is left empty.
  size_t split(std::string_view& text, std::span<std::string_view> words) const;

  // A length, as great as is easily proved, at which any text that holds `piece` can be cut without a change
  // to its words; or npos.
  size_t last_cut(std::string_view piece) const;

  size_t footprint() const { return alphabet_ ? sizeof(Alphabet) : 0; }

 private:
  std::unique_ptr<const Alphabet> alphabet_;  // Null for tokens.
};

}  // namespace tallyho::text
