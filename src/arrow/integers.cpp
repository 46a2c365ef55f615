#include "arrow/integers.hpp"

namespace tallyho::arrow {

char* write_long_integer(char* to, uint64_t number) {
  to = write_integer(to, number / kNineDigits);
  store(to, spread_digits(number % kNineDigits) | in_each_byte('0'));
  return to + 8;
}

}  // namespace tallyho::arrow
