#include "select/fields.hpp"

#include <charconv>

#include "base/fail.hpp"

namespace tallyho::select {

formats::FieldRef parse_field(const Field& field) {
  if (unquoted(field).empty()) fail_usage("a field is empty; expected a number or a name");
  if (field.find_first_not_of("0123456789") != std::string::npos) {
    return {.name = std::string(unquoted(field))};
  }
  uint32_t number = 0;
  std::from_chars(field.data(), field.data() + field.size(), number);
  if (number == 0) {
    fail_usage("there is no field ", quote(field),
               ": numbers count from 1, and a name made of digits goes in double quotes");
  }
  return {.number = number};
}

}  // namespace tallyho::select
