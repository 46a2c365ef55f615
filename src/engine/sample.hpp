#pragma once

#include "counting/frequency_stats.hpp"
#include "engine/execution_context.hpp"
#include "engine/scan.hpp"
#include "input/reader.hpp"

namespace tallyho::engine {

// The keys of small pieces from all over the inputs, of which the first keys alone may give a false picture.
// Only plain files that can be split have a part in it.
class Sample final : EntrySink {
 public:
  struct Size {
    size_t pieces;
    size_t memory;
    size_t top;  // As FrequencyStats takes it.
  };

  // Fails as a pass over the inputs would.
  Sample(const CompiledQuery& query, const input::Sources& sources, const input::ReadPlan& plan, Size size,
         ExecutionContext& context)
      : budget_(context.budget()),
        layout_(StateLayout().with_words(1)),
        table_(layout_, context.workspace().hasher, size.memory, budget_) {
    const InputList inputs = evenly_spaced_pieces(sources, size.pieces);
    memory_a_piece_ = size.memory / (inputs.size() + 1);
    const Options quiet;
    Monitor monitor(quiet);
    input::Sources ranges(inputs, budget_, monitor);
    Scan scan(query, std::array<EntrySink*, 1>{this}, budget_, holistic::Packing::none);
    const auto open_piece = [&](const input::Origin& piece) {
      ++pieces_begun_;
      return scan.recognizer(piece);
    };
    input::Reader(ranges, open_piece, plan, budget_).work([&](const input::Frame& frame) {
      bytes_ += frame.chunk.text.size();
      scan.consume(0, frame);
    });
    const double miss_rate = static_cast<double>(rejected_) / static_cast<double>(seen_ - rejected_ + 1);
    stats_.emplace(table_, miss_rate, size.top, budget_);
  }

  const counting::FrequencyStats& stats() const { return *stats_; }
  size_t distinct_keys() const { return table_.size(); }
  // How much of the input's bytes its keys are.
  double share_of_keys() const { return static_cast<double>(key_bytes_) / static_cast<double>(bytes_ + 1); }
  // Whether its `n` most frequent keys all turn up in its first quarter.
  bool has_early(size_t n) const {
    uint64_t latest = 0;
    table_.for_each([&](std::string_view /*key*/, uint64_t count, const uint64_t* first_piece) {
      if (count >= stats_->nth_count(n)) latest = std::max(latest, *first_piece);
    });
    return latest <= pieces_begun_ / 4;
  }

  // It must hold `n` keys, and the view is into it.
  std::string_view nth_smallest_key(size_t n) const {
    const Block memory(budget_, (n + 1) * sizeof(std::string_view));
    std::string_view* const heap = memory.as<std::string_view>().data();
    size_t size = 0;
    table_.for_each([&](std::string_view key, uint64_t /*count*/, const uint64_t* /*state*/) {
      heap[size++] = key;
      std::push_heap(heap, heap + size);
      if (size > n) std::pop_heap(heap, heap + size--);
    });
    return heap[0];
  }

 private:
  static constexpr uint64_t kPieceSize = 16 * kKiB;

  static InputList evenly_spaced_pieces(const input::Sources& sources, size_t count) {
    const uint64_t step = std::max(sources.survey().bytes / count, kPieceSize);
    InputList pieces;
    uint64_t offset = step / 2;
    for (size_t index = 0; index < sources.size(); ++index) {
      const Input input = sources[index];
      if (input.path == "-" || input.range) continue;
      // A range at 0 would take the whole of a file that cannot be split.
      for (; offset < sources.length(index); offset += step) {
        pieces.push_back(
            {input.path, false, input.name, {{offset + 1, offset + kPieceSize}}, input.optional});
      }
      offset -= sources.length(index);
    }
    return pieces;
  }

  void add(const Entries& entries) override {
    for (const std::string_view key : entries.keys) key_bytes_ += key.size();
    seen_ += entries.size();
    // Each piece may add only its share of new keys, so that the last pieces still find room.
    constexpr size_t kMostKeysAPiece = 1024;
    const size_t memory_a_key = 128 + 3 * key_bytes_ / (2 * seen_ + 1);
    table_.limit_keys(pieces_begun_ * std::clamp<size_t>(memory_a_piece_ / memory_a_key, 1, kMostKeysAPiece));

    aggregate::ProbeResult result;
    std::array<uint64_t*, kBatchSize> first_pieces;
    table_.count(entries, result, first_pieces);
    for (size_t i = 0; i < entries.size(); ++i) {
      if (first_pieces[i] != nullptr && *first_pieces[i] == 0) *first_pieces[i] = pieces_begun_;
    }
    rejected_ += result.rejected().size();
  }

  Budget& budget_;
  StateLayout layout_;  // A state is the number of the first piece that had the key, from 1.
  aggregate::HashTable table_;
  std::optional<counting::FrequencyStats> stats_;
  size_t memory_a_piece_ = 0;
  size_t pieces_begun_ = 0;
  size_t bytes_ = 0;
  size_t key_bytes_ = 0;
  size_t seen_ = 0;
  size_t rejected_ = 0;
};

}  // namespace tallyho::engine
