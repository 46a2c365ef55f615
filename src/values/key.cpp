#include "values/key.hpp"

#include <algorithm>

namespace tallyho {
namespace {

constexpr char kEscape = 1;
constexpr int64_t kTimeBias = int64_t{1} << 41;
constexpr size_t kPlacesInAByte = 250;

// Tests eight bytes at a time.
bool may_need_escapes(std::string_view field) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t below_two = 0;
  for (size_t at = 0; at < field.size(); at += sizeof(uint64_t)) {
    auto word = load<uint64_t>(field.data() + at);
    const size_t left = field.size() - at;
    word |= left < sizeof word ? ~uint64_t{0} << (8 * left) : 0;
    below_two |= (word - 2 * kOnes) & ~word;
  }
  return (below_two & (0x80 * kOnes)) != 0;
}

char* copy_escaped(char* to, std::string_view field) {
  for (const char byte : field) {
    const bool special = byte == 0 || byte == kEscape;
    if (special) *to++ = kEscape;
    *to++ = special ? static_cast<char>(byte + 1) : byte;
  }
  return to;
}

std::string_view unescape(std::string_view field, Arena& arena) {
  if (!field.contains(kEscape)) return field;
  char* to = arena.reserve(field.size());
  for (size_t i = 0; i < field.size(); ++i) {
    *to++ = field[i] == kEscape && i + 1 < field.size() ? static_cast<char>(field[++i] - 1) : field[i];
  }
  return arena.commit(to);
}

template <size_t kStep>
char* copy_prefixed(char* to, std::string_view prefix, std::span<const std::string_view> values,
                    std::string_view* keys) {
  const auto first_step = load<std::array<char, kCopyStep>>(prefix.data());
  for (const std::string_view value : values) {
    char* const start = to;
    store(to, first_step);
    if (prefix.size() > kCopyStep) [[unlikely]] {
      copy_padded(to, prefix);
    }
    to += prefix.size();
    size_t done = 0;
    do {
#pragma GCC unroll 8
      for (size_t at = 0; at < kStep; at += kCopyStep) {
        std::memmove(to + done + at, value.data() + done + at, kCopyStep);
      }
      done += kStep;
    } while (done < value.size());
    to += value.size();
    *keys++ = {start, to};
  }
  return to;
}

}  // namespace

std::string_view join_key(std::span<const std::string_view> fields, Arena& arena) {
  if (fields.size() < 2) return fields.empty() ? kMissing : fields[0];
  const auto leading = fields.first(fields.size() - 1);
  size_t size = fields.back().size();
  bool escapes = false;
  for (const std::string_view field : leading) {
    size += field.size() + 1;
    escapes |= may_need_escapes(field);
  }
  char* to = arena.reserve(escapes ? 2 * size - fields.back().size() : size);
  for (const std::string_view field : leading) {
    to = escapes ? copy_escaped(to, field) : copy_padded(to, field);
    *to++ = 0;
  }
  return arena.commit(copy_padded(to, fields.back()));
}

size_t prefix_keys(std::string_view prefix, std::span<const std::string_view> values, std::string_view* keys,
                   Arena& arena, size_t most_bytes) {
  size_t count = 0;
  size_t size = 0;
  for (; count < values.size() && size <= most_bytes; ++count) size += values[count].size();
  char* to = arena.reserve(size + count * prefix.size());
  // A step that covers most values spares them a mispredicted branch.
  if (size <= count * (kCopyStep - 2)) {
    to = copy_prefixed<kCopyStep>(to, prefix, values.first(count), keys);
  } else if (size <= count * 3 * kCopyStep) {
    to = copy_prefixed<4 * kCopyStep>(to, prefix, values.first(count), keys);
  } else {
    to = copy_prefixed<kPadding>(to, prefix, values.first(count), keys);
  }
  arena.commit(to);
  return count;
}

void split_key(std::string_view key, std::span<std::string_view> fields, Arena& arena) {
  if (fields.empty()) return;
  for (std::string_view& field : fields.first(fields.size() - 1)) {
    const size_t end = std::min(key.find('\0'), key.size());
    field = unescape(key.substr(0, end), arena);
    key.remove_prefix(std::min(end + 1, key.size()));
  }
  fields.back() = key;
}

std::string_view time_field(int64_t seconds, Arena& arena) {
  const auto biased = static_cast<uint64_t>(seconds + kTimeBias);
  char* to = arena.reserve(kTimeFieldSize);
  for (size_t i = 0; i < kTimeFieldSize; ++i) {
    to[i] = static_cast<char>(0x80 | (biased >> (7 * (kTimeFieldSize - 1 - i))));
  }
  return arena.commit(to + kTimeFieldSize);
}

int64_t time_of_field(std::string_view field) {
  int64_t biased = 0;
  for (const char digit : field.substr(0, kTimeFieldSize)) biased = biased << 7 | (digit & 0x7F);
  return biased - kTimeBias;
}

std::string_view place_field(size_t place, Arena& arena) {
  const size_t leading = place / kPlacesInAByte;
  char* const last = std::fill_n(arena.reserve(leading + 1), leading, '\xFF');
  *last = static_cast<char>(place % kPlacesInAByte + 2);
  return arena.commit(last + 1);
}

size_t place_of_field(std::string_view field) {
  if (field.empty()) return SIZE_MAX;
  return (field.size() - 1) * kPlacesInAByte + static_cast<uint8_t>(field.back()) - 2;
}

}  // namespace tallyho
