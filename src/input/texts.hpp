#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "input/archive.hpp"
#include "input/omissions.hpp"
#include "input/sources.hpp"

namespace tallyho::input {

struct Text {
  Origin origin;
  std::unique_ptr<Stream> stream;
  FileStream* file = nullptr;  // The same as `stream`, where the input's own bytes are the text.
};

// The decoded texts of one input: the input itself, or the members of the archives that it holds.
class Texts {
 public:
  // An archive can be made to hold itself, so there has to be a limit.
  static constexpr size_t kDeepest = 4;

  // `decoding` and any `queue` must outlive it and its texts.
  Texts(Sources& sources, size_t index, const Decoding& decoding, Budget& budget,
        UnpackQueue* queue = nullptr);
  // The same, with `input` in place of what the sources would open.
  Texts(Text input, size_t inputs, const Decoding& decoding, Budget& budget, UnpackQueue* queue = nullptr);

  // Hands the next text to `take`, or returns false if none is left. The one before must not be read any
  // more. Where the decoder or `take` finds an optional text Unsuitable, the one after it is tried.
  bool next(const std::function<void(Text)>& take, Omissions& omissions);
  bool may_have_more() const { return input_ || !archives_.empty(); }

 private:
  std::optional<Text> next_undecoded(Omissions& omissions);
  Origin next_origin(std::string name, std::optional<int64_t> changed);

  const Decoding& decoding_;
  Budget& budget_;
  UnpackQueue* queue_;
  std::shared_ptr<CodecMemory> memory_;
  std::optional<Text> input_;  // Until it is taken.
  size_t index_;
  size_t latest_number_;
  bool is_baseline_ = false;
  size_t inputs_;
  std::vector<std::unique_ptr<Archive>> archives_;  // Each but the first is a member of the one before.
};

// Shows `visit` the texts that a run will read, and leaves them unread. Of pipes, which must be held in
// memory as far as they are looked at, it shows only the first text of the first.
void preview_texts(Sources& sources, const Reading& reading, Budget& budget,
                   const std::function<void(const Text&)>& visit);

}  // namespace tallyho::input
