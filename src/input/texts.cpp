#include "input/texts.hpp"

#include <utility>

#include "base/fail.hpp"

namespace tallyho::input {
namespace {

Text open_text(Sources& sources, size_t index) {
  std::unique_ptr<FileStream> raw = sources.open(index);
  FileStream* const file = raw.get();
  return {Origin::of(sources[index], index, index, file->changed()), std::move(raw), file};
}

}  // namespace

Texts::Texts(Sources& sources, size_t index, const Decoding& decoding, Budget& budget, UnpackQueue* queue)
    : Texts(open_text(sources, index), sources.size(), decoding, budget, queue) {}

Texts::Texts(Text input, size_t inputs, const Decoding& decoding, Budget& budget, UnpackQueue* queue)
    : decoding_(decoding),
      budget_(budget),
      queue_(queue),
      memory_(std::make_shared<CodecMemory>(budget, decoding.codec_memory)),
      input_(std::move(input)),
      index_(input_->origin.index),
      latest_number_(index_),
      is_baseline_(input_->origin.baseline),
      inputs_(inputs) {}

bool Texts::next(const std::function<void(Text)>& take, Omissions& omissions) {
  while (std::optional<Text> text = next_undecoded(omissions)) {
    const Origin origin = text->origin;
    // A later range reads only the head of what is compressed.
    TextDecoder decoder(std::move(text->stream), origin, decoding_, memory_, budget_,
                        origin.starts_in_mid_file() ? nullptr : queue_);
    if (std::unique_ptr<Stream> archive = decoder.archive()) {
      // An archive cannot be split, so it belongs to the range that begins at 0.
      if (origin.starts_in_mid_file()) return false;
      if (archives_.size() == kDeepest) {
        fail(origin.name, " is more than ", kDeepest, " archives deep; unpack it first");
      }
      archives_.push_back(std::make_unique<Archive>(std::move(archive), origin.name, memory_, budget_));
      continue;
    }
    try {
      text->stream = decoder.text();
      if (text->stream.get() != text->file) text->file = nullptr;
      take(std::move(*text));
      return true;
    } catch (const Unsuitable& unsuitable) {
      if (origin.optional && origin.starts_in_mid_file()) return false;  // The first range has the note.
      omissions.pass_over(origin, unsuitable);
    }
  }
  return false;
}

std::optional<Text> Texts::next_undecoded(Omissions& omissions) {
  if (input_) return std::exchange(input_, std::nullopt);
  while (!archives_.empty()) {
    Archive& archive = *archives_.back();
    std::optional<Member> member = archive.next();
    if (!member) {
      if (!archive.has_members()) omissions.add(Omission::empty, next_origin(archive.name(), {}));
      archives_.pop_back();
      continue;
    }
    Origin origin = next_origin(concat(archive.name(), '/', member->path), member->changed);
    if (member->stream) return Text{std::move(origin), std::move(member->stream)};
    omissions.add(Omission::link, origin);
  }
  return std::nullopt;
}

// Steps of the number of inputs keep the numbers apart from those of other inputs, whichever is read first.
Origin Texts::next_origin(std::string name, std::optional<int64_t> changed) {
  latest_number_ += inputs_;
  return {index_, latest_number_, std::move(name), changed, is_baseline_, true};
}

void preview_texts(Sources& sources, const Reading& reading, Budget& budget,
                   const std::function<void(const Text&)>& visit) {
  const Decoding decoding{reading, 16 * kKiB, budget.available()};
  Omissions omissions;  // The run will meet and report them.
  for (size_t index = 0; index < sources.size(); ++index) {
    std::unique_ptr<Stream> raw = sources.preview(index);
    if (!raw) continue;
    Texts texts({Origin::of(sources[index], index, index, {}), std::move(raw)}, sources.size(), decoding,
                budget);
    while (texts.next(visit, omissions) && !sources.is_pipe(index)) {
    }
  }
}

}  // namespace tallyho::input
