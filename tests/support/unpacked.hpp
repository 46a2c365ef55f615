#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "base/bytes.hpp"
#include "input/decompress.hpp"
#include "tallyho/error.hpp"

namespace tallyho::testing {

// Gives up to `step` bytes at a time.
class SteppedStream final : public input::Stream {
 public:
  SteppedStream(std::string_view bytes, size_t step, Budget& budget)
      : Stream(budget), bytes_(bytes), step_(step) {}

 private:
  size_t produce(std::span<char> into) override {
    const size_t size = bytes_.copy(into.data(), std::min(into.size(), step_));
    bytes_.remove_prefix(size);
    return size;
  }

  std::string_view bytes_;
  size_t step_;
};

// Runs each job as it is posted, so that all are done when their turn comes.
struct EagerQueue : input::UnpackQueue {
  explicit EagerQueue(const input::UnpackPlan& plan) : UnpackQueue(plan, [this] { work(); }) {}
};

// The bytes with one layer of compression taken off, or the message of the error.
inline std::string unpacked(std::string_view bytes, input::UnpackQueue* queue = nullptr,
                            size_t step = SIZE_MAX) try {
  constexpr size_t kCodecMemory = 16 * kMiB;
  Budget budget(kCodecMemory + kMiB + (queue == nullptr ? 0 : queue->plan().memory));
  std::unique_ptr<input::Stream> stream = std::make_unique<SteppedStream>(bytes, step, budget);
  input::Unpacker("f", 4 * kKiB, std::make_shared<input::CodecMemory>(budget, kCodecMemory), budget, queue)
      .unpack_once(stream);
  std::string text;
  std::array<char, 10'000> buffer;
  while (const size_t size = stream->read(std::span(buffer).first(std::min(step, buffer.size())))) {
    text.append(buffer.data(), size);
    if (text.size() > 16 * kMiB) return "too long";
  }
  return text;
} catch (const Error& error) {
  return error.what();
}

}  // namespace tallyho::testing
