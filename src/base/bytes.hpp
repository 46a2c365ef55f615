#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace tallyho {

constexpr size_t kKiB = size_t{1} << 10;
constexpr size_t kMiB = size_t{1} << 20;

// Every chunk, field and key is followed by this many readable bytes of any value, so that scanning and
// hashing can load whole vectors without a check.
constexpr size_t kPadding = 128;

// Stages exchange at most this many records or keys at a time.
constexpr size_t kBatchSize = 256;

inline constexpr std::array<char, kPadding> kZeros{};

// The value of a field that a record lacks: an empty, padded view that is known by its address.
inline constexpr std::string_view kMissing{kZeros.data(), 0};
inline bool is_missing(std::string_view field) { return field.data() == kZeros.data(); }

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  return value;
}

template <class T>
void store(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
}

constexpr size_t kCopyStep = 16;

// Copies in whole steps, so both sides must be padded. Returns the end of the copy.
inline char* copy_padded(char* to, std::string_view from) {
  size_t done = 0;
  do {
    std::memmove(to + done, from.data() + done, kCopyStep);  // `to` may lie in the padding of `from`.
    done += kCopyStep;
  } while (done < from.size());
  return to + from.size();
}

// The same in longer steps, which spare most keys a mispredicted branch. It overwrites up to 64 more bytes.
inline char* copy_widely_padded(char* to, std::string_view from) {
  constexpr size_t kStep = 4 * kCopyStep;
  size_t done = 0;
  do {
    std::memcpy(to + done, from.data() + done, kStep);
    done += kStep;
  } while (done < from.size());
  return to + from.size();
}

constexpr size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace tallyho
