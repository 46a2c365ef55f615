#include "engine/skew_sample.hpp"

#include "engine/scan.hpp"
#include "input/reader.hpp"

namespace tallyho::engine {
namespace {

InputList evenly_spaced_pieces(const input::Sources& sources) {
  constexpr uint64_t kPieces = 48;
  constexpr uint64_t kPieceSize = 16 * kKiB;
  const uint64_t step = std::max(sources.survey().bytes / kPieces, kPieceSize);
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

bool sample_looks_skewed(const Task& task, const input::Sources& sources, const Plan& plan,
                         const aggregate::Sieve& sieve, Session& session) {
  const InputList pieces = evenly_spaced_pieces(sources);
  Budget& budget = session.budget();
  aggregate::Table table(task.measures.layout(), session.workspace().hasher,
                         plan.counting - sieve.working_memory(), budget);
  // Each piece may add its share of new keys, so that the last are heard too.
  const size_t keys_a_piece = std::min(plan.counting / 128, 64 * kKiB) / (pieces.size() + 1) + 1;
  size_t seen = 0;
  size_t rejected = 0;
  aggregate::FunctionSink count([&](const aggregate::Entries& entries) {
    aggregate::Outcome outcome;
    table.add(entries, outcome);
    seen += entries.size();
    rejected += outcome.rejected().size();
  });
  try {
    const Options quiet;
    Monitor monitor(quiet);
    input::Sources sample(pieces, budget, monitor);
    Scan scan(task, pieces, std::array<aggregate::EntrySink*, 1>{&count}, budget);
    const auto open_piece = [&](size_t piece) {
      table.limit_keys((piece + 1) * keys_a_piece);
      return scan.recognizer(piece);
    };
    input::Reader(sample, open_piece, plan.reading, budget).work([&](const input::Frame& frame) {
      scan.consume(0, frame);
    });
  } catch (const Error&) {
    return false;  // The first pass will meet it too, and can say on which line.
  }
  return sieve.sample_looks_skewed(table,
                                   static_cast<double>(rejected) / static_cast<double>(seen - rejected + 1));
}

}  // namespace tallyho::engine
