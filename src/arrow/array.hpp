// Finds values in Arrow's buffers, for a batch of positions at a time.
#pragma once

#include <cstdint>
#include <span>

#include "arrow/type.hpp"
#include "base/bytes.hpp"

namespace tallyho::arrow {

// Each is the number of a value in some array, or kNull.
using Positions = std::span<int64_t>;
constexpr int64_t kNull = -1;

struct Range {
  int64_t begin = 0;
  int64_t end = 0;
};

struct Array {
  const Type* type = nullptr;
  const ArrowArray* data = nullptr;

  // Turns the positions of values into those of their slots, in the buffers of the array that it returns.
  // That takes in the offset, the nulls, and any dictionary or runs. The other functions take slots.
  Array resolve(Positions positions) const;

  // A struct's slots are positions in each child.
  Array child(size_t index) const { return {&type->children[index], data->children[index]}; }
  // The positions of a list's elements in its child.
  Range elements(int64_t slot) const;

  const char* buffer(int64_t index) const { return static_cast<const char*>(data->buffers[index]); }
  bool bit(int64_t index, int64_t slot) const { return (buffer(index)[slot >> 3] >> (slot & 7) & 1) != 0; }

  // Buffers need not be aligned.
  template <class T>
  T get(int64_t slot, int64_t index = 1) const {
    return load<T>(buffer(index) + slot * int64_t{sizeof(T)});
  }

  // Calls `use` with a function from a slot to its integer of the type's width. The largest unsigned ones
  // wrap around.
  auto visit_integers(const auto& use, int64_t index = 1) const {
    const auto use_as = [&]<class T>(T /*type*/) {
      return use([bytes = buffer(index)](int64_t slot) -> int64_t {
        return load<T>(bytes + slot * int64_t{sizeof(T)});
      });
    };
    const bool is_signed = type->kind != Type::Kind::unsigned_integer;
    switch (type->width) {
      case 1: return is_signed ? use_as(int8_t{}) : use_as(uint8_t{});
      case 2: return is_signed ? use_as(int16_t{}) : use_as(uint16_t{});
      case 4: return is_signed ? use_as(int32_t{}) : use_as(uint32_t{});
      default: return use_as(int64_t{});
    }
  }

  int64_t integer(int64_t slot, int64_t index = 1) const {
    return visit_integers([slot](const auto& integer_in) { return integer_in(slot); }, index);
  }
};

}  // namespace tallyho::arrow
