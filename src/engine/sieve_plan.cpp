#include "engine/sieve_plan.hpp"

#include "aggregate/census.hpp"
#include "engine/scan.hpp"
#include "input/reader.hpp"

namespace tallyho::engine {
namespace {

constexpr uint64_t kPieces = 48;
constexpr uint64_t kPieceSize = 16 * kKiB;
// Keys that take less memory than this are cheap enough to keep.
constexpr uint64_t kFewKeyBytes = 32 * kMiB;

InputList evenly_spaced_pieces(const input::Sources& sources) {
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

// Counts the keys of some pieces, of which each may add its share of new ones, so that the last are heard
// too.
class Sample final : aggregate::EntrySink {
 public:
  Sample(const Task& task, const InputList& pieces, const Plan& plan, size_t memory, Session& session)
      : budget_(session.budget()),
        table_(task.measures.layout(), session.workspace().hasher, memory, budget_),
        bytes_(pieces.size() * kPieceSize) {
    const size_t keys_a_piece = std::min(plan.counting / 128, 64 * kKiB) / (pieces.size() + 1) + 1;
    const Options quiet;
    Monitor monitor(quiet);
    input::Sources sources(pieces, budget_, monitor);
    Scan scan(task, pieces, std::array<aggregate::EntrySink*, 1>{this}, budget_);
    const auto open_piece = [&](size_t piece) {
      table_.limit_keys((piece + 1) * keys_a_piece);
      return scan.recognizer(piece);
    };
    input::Reader(sources, open_piece, plan.reading, budget_).work([&](const input::Frame& frame) {
      scan.consume(0, frame);
    });
  }

  // `too_many_bytes` of keys are worth a second pass.
  void advise(aggregate::Sieve& sieve, uint64_t input_bytes, uint64_t too_many_bytes) const {
    const double miss_rate = static_cast<double>(rejected_) / static_cast<double>(seen_ - rejected_ + 1);
    const aggregate::Census census(table_, miss_rate, budget_);
    // It may show only a few of the leaders: sorted input has each in one place.
    if (census.has_leaders((sieve.top() + 7) / 8, sieve.buckets())) return sieve.expect_skew();

    constexpr size_t kLongKey = 48;
    const size_t key_size = census.mean_key_size();
    const bool keys_are_the_work = key_size >= kLongKey && seen_ * key_size >= bytes_ / 4;
    const bool are_many =
        census.estimated_keys() * static_cast<double>(key_size) > static_cast<double>(too_many_bytes);
    if (keys_are_the_work && are_many && input_bytes > too_many_bytes && table_.size() >= 8 * sieve.top()) {
      sieve.count_digests_first(census.nth_smallest_key(sieve.top()));
    }
  }

 private:
  void add(const aggregate::Entries& entries) override {
    aggregate::Outcome outcome;
    table_.add(entries, outcome);
    seen_ += entries.size();
    rejected_ += outcome.rejected().size();
  }

  Budget& budget_;
  aggregate::Table table_;
  size_t bytes_;
  size_t seen_ = 0;
  size_t rejected_ = 0;
};

}  // namespace

std::optional<aggregate::Sieve> plan_sieve(const Task& task, const input::Sources& sources, const Plan& plan,
                                           Session& session) {
  const rank::Ordering& ordering = task.ordering;
  const input::Sources::Survey& survey = sources.survey();
  if (session.options().strategy != Strategy::automatic || survey.pipes != 0 ||
      !ordering.is_by_highest_count() || task.measures.size() != 0) {
    return std::nullopt;
  }
  // The top must be a small part of what a front table holds.
  const size_t lane = plan.counting / plan.threads;
  if (ordering.top() == 0 || ordering.top() > std::min(lane / 512, 16 * kKiB)) return std::nullopt;

  // Another pass costs least where counting is most of the work, and most where the input must be decoded.
  const bool is_mostly_counting = task.selection.request().fields.empty() && survey.bytes > kFewKeyBytes;
  const uint64_t patience = survey.sequential != 0 ? UINT64_MAX : is_mostly_counting ? 0 : 8 * kMiB;
  aggregate::Sieve sieve(ordering.top(), std::min(lane / 32, 64 * kKiB), patience, session.workspace().hasher,
                         session.budget());
  if (survey.sequential != 0 || survey.bytes <= std::min<uint64_t>(plan.counting / 4, kFewKeyBytes))
    return sieve;
  try {
    const Sample sample(task, evenly_spaced_pieces(sources), plan, plan.counting - sieve.working_memory(),
                        session);
    sample.advise(sieve, survey.bytes, std::min<uint64_t>(8 * plan.counting, kFewKeyBytes));
  } catch (const Error&) {
    // The first pass will meet it too, and can say on which line.
  }
  return sieve;
}

}  // namespace tallyho::engine
