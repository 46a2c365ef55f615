// A shortcut for values such as 32.6ms and $5.75. A field uses few units, so those that it has shown are
// remembered as they were written.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "values/quantity.hpp"
#include "values/scanner.hpp"

namespace tallyho {

class KnownUnits {
 public:
  // Takes a text that read_quantity() has read with this unit.
  void learn(std::string_view text, const Unit& unit) {
    const auto [affix, amount] = split(text);
    if (count_ == known_.size() || amount.empty() || find(affix) != nullptr) return;
    const std::string_view symbol = amount.data() == text.data()
                                        ? text.substr(amount.size())
                                        : text.substr(0, text.size() - amount.size());
    if (find_unit(trim_spaces(symbol)) != &unit) return;  // It has a sign or brackets too.
    known_[count_++] = {affix, unit.multiplier, unit.places, is_currency(unit.kind)};
  }

  // What read_quantity() would give, or kNoDecimal unless the text is a short number and a known unit.
  [[gnu::always_inline]] Decimal read(std::string_view padded, char decimal_mark) const {
    const auto [affix, amount] = split(padded);
    const Known* const unit = find(affix);
    if (unit == nullptr) return kNoDecimal;
    const std::optional<Digits> digits = amount.size() <= 8 && decimal_mark != ','
                                             ? read_word_of_digits(amount, decimal_mark)
                                             : read_digits(amount, decimal_mark);
    uint64_t product = 0;
    // Money has rules of its own for a mark before three digits.
    if (!digits || digits->places + unit->places > 18 || (unit->is_money && digits->places == 3) ||
        __builtin_mul_overflow(digits->value, unit->multiplier, &product)) {
      return kNoDecimal;
    }
    return Digits{product, digits->places + unit->places}.decimal();
  }

 private:
  // Up to 7 bytes, behind one that tells their side and their number. It is 0 for none.
  using Affix = uint64_t;

  struct Split {
    Affix affix = 0;
    std::string_view amount;
  };

  struct Known {
    Affix affix = 0;
    uint64_t multiplier = 1;
    uint8_t places = 0;
    bool is_money = false;
  };

  // Behind the last digit, or if nothing follows that, before the first.
  [[gnu::always_inline]] static Split split(std::string_view text) {
    const size_t most = std::min(text.size(), sizeof(Affix));
    Affix affix = 1;
    size_t size = 0;
    for (; size < most && !is_digit(text[text.size() - 1 - size]); ++size) {
      affix = affix << 8 | static_cast<uint8_t>(text[text.size() - 1 - size]);
    }
    if (size == most) return {};
    if (size != 0) return {affix, {text.data(), text.size() - size}};
    for (affix = 2; size < most && !is_digit(text[size]); ++size) {
      affix = affix << 8 | static_cast<uint8_t>(text[size]);
    }
    return size == most ? Split{} : Split{affix, {text.data() + size, text.size() - size}};
  }

  const Known* find(Affix affix) const {
    for (size_t i = 0; i < count_; ++i) {
      if (known_[i].affix == affix) return &known_[i];
    }
    return nullptr;
  }

  std::array<Known, 8> known_;
  size_t count_ = 0;
};

}  // namespace tallyho
