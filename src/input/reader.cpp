#include "input/reader.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace tallyho::input {
namespace {

constexpr size_t kCacheLine = 64;

size_t headroom_of(const ReadPlan& plan) { return round_up(plan.headroom, kCacheLine); }
size_t stride_of(const ReadPlan& plan) {
  return round_up(headroom_of(plan) + plan.chunk_size + kPadding, kCacheLine);
}

}  // namespace

Reader::Reader(Sources& sources, Opener opener, const ReadPlan& plan, Budget& budget)
    : sources_(sources),
      opener_(std::move(opener)),
      plan_(plan),
      budget_(budget),
      buffer_memory_(budget, plan.buffers * stride_of(plan)),
      omissions_(sources.empty_folders()),
      unpack_queue_(plan.unpacking, [this] { wake_one(); }) {
  for (size_t i = 0; i < plan.buffers; ++i) {
    free_buffers_.push_back(buffer_memory_.data() + i * stride_of(plan) + headroom_of(plan));
  }
}

size_t Reader::memory(const ReadPlan& plan, const Sources::Survey& survey, bool converts) {
  constexpr size_t kConverter = 48 * kKiB;  // What iconv takes.
  const size_t page = Block::page_size();
  const size_t oversized = plan.longest_record > plan.headroom ? plan.longest_record + plan.chunk_size : 0;

  // The head by which a format is recognised, or a record that is carried over; a stream may hold both.
  size_t an_input =
      std::max(plan.longest_record + oversized, 36 * kKiB) + page + (survey.sequential != 0 ? 20 * kKiB : 0);
  if (survey.codec_memory != 0) an_input += survey.codec_memory + plan.decoding.buffer_size;
  if (converts) an_input += kConverter + plan.decoding.buffer_size;
  return round_up(plan.buffers * stride_of(plan), page) + plan.open_inputs * an_input +
         (plan.decoding.codec_memory - survey.codec_memory);
}

Reader::Action Reader::next_action() {
  OpenInput* parallel = nullptr;
  OpenInput* sequential = nullptr;
  for (OpenInput& input : open_inputs_) {
    if (!input.open || input.all_framed) continue;
    if (!input.framing && !input.oversized && input.arrived.contains(input.pieces_framed)) {
      return {Action::Kind::frame, &input};
    }
    if (input.all_read || input.reading || free_buffers_.empty()) continue;
    OpenInput*& first_of_its_kind = input.feed->is_sequential() ? sequential : parallel;
    if (first_of_its_kind == nullptr) first_of_its_kind = &input;
  }
  if (sequential != nullptr) return {Action::Kind::read, sequential};
  const bool can_open = open_inputs_.size() < plan_.open_inputs && !free_buffers_.empty();
  if (can_open && !between_members_.empty()) return {Action::Kind::open};
  if (!ready_.empty() && !(ready_.front().oversized && consuming_oversized_)) return {Action::Kind::consume};
  if (parallel != nullptr) return {Action::Kind::read, parallel};
  if (can_open && inputs_opened_ < sources_.size()) return {Action::Kind::open};
  if (unpack_queue_.has_work()) return {Action::Kind::unpack};
  return {};
}

void Reader::wake_one() {
  const std::lock_guard lock(mutex_);
  work_available_.notify_one();
}

// Waking a thread costs a system call, so it is done only when this one leaves work behind.
void Reader::unlocked(ThreadState& thread, const auto& action) {
  const bool work_left = waiting_ != 0 && next_action().kind != Action::Kind::none;
  thread.lock.unlock();
  if (work_left) work_available_.notify_one();
  action();
  thread.lock.lock();
}

void Reader::work(const Consumer& consumer) {
  ThreadState thread{std::unique_lock(mutex_)};
  try {
    while (!failed_ &&
           (inputs_opened_ < sources_.size() || !open_inputs_.empty() || !between_members_.empty())) {
      switch (const Action next = next_action(); next.kind) {
        case Action::Kind::frame: frame(*next.input, thread); break;
        case Action::Kind::read: read(*next.input, thread); break;
        case Action::Kind::consume: consume(consumer, thread); break;
        case Action::Kind::open: open(thread); break;
        case Action::Kind::unpack: unlocked(thread, [&] { unpack_queue_.work(); }); break;
        case Action::Kind::none:
          ++waiting_;
          work_available_.wait(thread.lock);
          --waiting_;
      }
      retire_finished_inputs();
    }
  } catch (...) {
    if (!thread.lock) thread.lock.lock();
    failed_ = true;
    work_available_.notify_all();
    throw;
  }
  work_available_.notify_all();
}

void Reader::open(ThreadState& thread) {
  OpenInput& input = open_inputs_.emplace_back();
  const size_t index = inputs_opened_;
  std::unique_ptr<Texts> texts;
  if (between_members_.empty()) {
    ++inputs_opened_;
  } else {
    texts = std::move(between_members_.front());
    between_members_.pop_front();
  }
  unlocked(thread, [&] {
    if (!texts) texts = std::make_unique<Texts>(sources_, index, plan_.decoding, budget_, &unpack_queue_);
    const auto take = [&](Text text) {
      const Recognizer recognizer = opener_(text.origin);
      input.feed.emplace(std::move(text), recognizer, plan_, budget_);
    };
    texts->next(take, omissions_);
    if (!texts->may_have_more()) texts.reset();
  });
  input.later = std::move(texts);
  input.open = true;
  input.all_framed = !input.feed;
}

void Reader::read(OpenInput& input, ThreadState& thread) {
  auto chosen = std::ranges::find(free_buffers_, thread.warm_buffer);
  if (chosen == free_buffers_.end()) --chosen;
  Piece piece{thread.warm_buffer = *chosen};
  free_buffers_.erase(chosen);

  const uint64_t number = input.pieces_begun++;
  input.reading = input.feed->is_sequential();
  input.all_read = input.feed->is_last(number);
  ++input.busy;
  unlocked(thread, [&] { piece.size = input.feed->read(number, {piece.buffer, plan_.chunk_size}); });
  --input.busy;
  input.reading = false;
  input.all_read |= piece.size < plan_.chunk_size;
  input.arrived.emplace(number, piece);
  if (input.all_read && input.later) between_members_.push_back(std::move(input.later));
}

void Reader::frame(OpenInput& input, ThreadState& thread) {
  const Piece piece = input.arrived.extract(input.pieces_framed++).mapped();
  std::optional<Frame> whole;
  std::optional<Frame> rest;
  input.framing = true;
  unlocked(thread, [&] {
    whole = input.feed->framer().add({piece.buffer, piece.size});
    if (piece.size < plan_.chunk_size && !(whole && whole->last)) rest = input.feed->framer().finish();
  });
  input.framing = false;

  const auto publish = [&](Frame frame, char* buffer) {
    const bool oversized = frame.chunk.text.size() > plan_.headroom && frame.storage.size() != 0;
    input.oversized |= oversized;
    input.all_framed |= frame.last;
    ++input.busy;
    ready_.push_back({std::move(frame), buffer, &input, oversized});
  };
  if (whole) {
    publish(std::move(*whole), piece.buffer);
  } else {
    free_buffers_.push_back(piece.buffer);
  }
  if (rest) publish(std::move(*rest), nullptr);
}

void Reader::consume(const Consumer& consumer, ThreadState& thread) {
  ReadyFrame ready = std::move(ready_.front());
  ready_.pop_front();
  consuming_oversized_ |= ready.oversized;
  unlocked(thread, [&] {
    consumer(ready.frame);
    ready.frame.storage = {};
  });
  if (ready.oversized) consuming_oversized_ = ready.input->oversized = false;
  if (ready.buffer != nullptr) free_buffers_.push_back(ready.buffer);
  --ready.input->busy;
}

void Reader::retire_finished_inputs() {
  open_inputs_.remove_if([](const OpenInput& input) { return input.all_framed && input.busy == 0; });
}

}  // namespace tallyho::input
