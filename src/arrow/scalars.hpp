// Numbers and times as the text that a log would hold, so that every later stage reads them as it does those.
#pragma once

#include "arrow/array.hpp"

namespace tallyho::arrow {

// Writes the value in a slot, and returns the end.
using ScalarWriter = char* (*)(char* to, const Array& array, int64_t slot);

// For a type that is not a string, an integer or nested.
ScalarWriter scalar_writer(const Type& type);
// The room that it needs.
size_t longest_scalar(const Type& type);

}  // namespace tallyho::arrow
