#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tallyho/arrow.hpp"

namespace tallyho::arrow {

// What an ArrowSchema says of a column.
struct Type {
  enum class Kind : uint8_t {
    unsupported,
    null,
    boolean,
    signed_integer,
    unsigned_integer,
    floating,
    decimal,
    string,  // Text and binary are alike.
    string_view,
    fixed_string,
    date,
    time,
    timestamp,
    duration,
    interval,  // Months, days and nanoseconds.
    structure,
    list,  // A map is a list of structs.
    list_view,
    fixed_list,
    dictionary,  // Its children are the indexes and the values.
    runs,        // Its children are the ends of the runs and the values.
  };

  static Type of(const ArrowSchema& schema);

  // That of the values, behind any dictionary or runs.
  const Type& decoded() const {
    return kind == Kind::dictionary || kind == Kind::runs ? children[1].decoded() : *this;
  }
  bool is_list() const { return kind == Kind::list || kind == Kind::list_view || kind == Kind::fixed_list; }
  bool is_nested() const { return kind == Kind::structure || is_list(); }

  Kind kind = Kind::unsupported;
  int64_t width = 0;   // The bytes of a value or of an offset, or the elements of a fixed list.
  int64_t scale = 0;   // The decimal places of a number, or of the seconds of a time.
  bool zoned = false;  // A timestamp that counts in UTC, rather than on some wall clock.
  std::string name;
  std::string format;
  std::vector<Type> children;
};

}  // namespace tallyho::arrow
