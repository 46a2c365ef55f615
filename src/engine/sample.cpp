#include "engine/sample.hpp"

#include "aggregate/nth_count.hpp"
#include "aggregate/pairs.hpp"
#include "engine/scan.hpp"
#include "input/reader.hpp"

namespace tallyho::engine {
namespace {

constexpr uint64_t kPieceSize = 16 * kKiB;

InputList evenly_spaced_pieces(const input::Sources& sources, size_t count) {
  const uint64_t step = std::max(sources.survey().bytes / count, kPieceSize);
  InputList pieces;
  uint64_t offset = step / 2;
  for (size_t index = 0; index < sources.size(); ++index) {
    const Input input = sources[index];
    if (input.path == "-" || input.range) continue;
    // A range at 0 would take the whole of a file that cannot be split.
    for (; offset < sources.length(index); offset += step) {
      pieces.push_back({input.path, false, input.name, {{offset + 1, offset + kPieceSize}}});
    }
    offset -= sources.length(index);
  }
  return pieces;
}

}  // namespace

Sample::Sample(const Task& task, const input::Sources& sources, size_t pieces, const Plan& plan,
               size_t memory, Session& session)
    : has_pairs_(task.measures.has_pairs()),
      budget_(session.budget()),
      layout_(aggregate::StateLayout().with_words(1)),
      table_(layout_, session.workspace().hasher, memory, budget_) {
  const InputList inputs = evenly_spaced_pieces(sources, pieces);
  memory_a_piece_ = memory / (inputs.size() + 1);
  const Options quiet;
  Monitor monitor(quiet);
  input::Sources ranges(inputs, budget_, monitor);
  Scan scan(task, inputs, std::array<aggregate::EntrySink*, 1>{this}, budget_);
  const auto open_piece = [&](size_t piece) {
    ++pieces_begun_;
    return scan.recognizer(piece);
  };
  input::Reader(ranges, open_piece, plan.reading, budget_).work([&](const input::Frame& frame) {
    bytes_ += frame.chunk.text.size();
    scan.consume(0, frame);
  });
}

void Sample::add(const aggregate::Entries& entries) {
  if (!has_pairs_) return count(entries);
  std::array<std::string_view, kBatchSize> real_keys;
  size_t size = 0;
  for (const std::string_view key : entries.keys) {
    if (const auto whole = aggregate::PairKey::split(key); !whole.is_pair()) real_keys[size++] = whole.key;
  }
  count({{real_keys.data(), size}});
}

void Sample::count(const aggregate::Entries& entries) {
  for (const std::string_view key : entries.keys) key_bytes_ += key.size();
  seen_ += entries.size();
  // Each piece may add its share of new keys, so that the last are heard too.
  constexpr size_t kMostKeysAPiece = 1024;
  const size_t memory_a_key = 128 + 3 * key_bytes_ / (2 * seen_ + 1);
  table_.limit_keys(pieces_begun_ * std::clamp<size_t>(memory_a_piece_ / memory_a_key, 1, kMostKeysAPiece));

  aggregate::Outcome outcome;
  std::array<uint64_t*, kBatchSize> first_pieces;
  table_.count(entries, outcome, first_pieces);
  for (const size_t i : outcome.rejected()) first_pieces[i] = nullptr;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (first_pieces[i] != nullptr && *first_pieces[i] == 0) *first_pieces[i] = pieces_begun_;
  }
  rejected_ += outcome.rejected().size();
}

aggregate::Census Sample::census() const {
  return {table_, static_cast<double>(rejected_) / static_cast<double>(seen_ - rejected_ + 1), budget_};
}

bool Sample::leaders_come_early(size_t n) const {
  aggregate::NthCount nth(n, budget_);
  table_.send(nth);
  uint64_t latest = 0;
  table_.for_each([&](std::string_view /*key*/, uint64_t count, const uint64_t* first_piece) {
    if (count >= nth.value()) latest = std::max(latest, *first_piece);
  });
  return latest <= pieces_begun_ / 4;
}

}  // namespace tallyho::engine
