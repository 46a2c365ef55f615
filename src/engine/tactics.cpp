#include "engine/tactics.hpp"

#include "engine/sample.hpp"

namespace tallyho::engine {
namespace {

// Keys that take less memory than this are cheap enough to keep.
constexpr uint64_t kFewKeyBytes = 32 * kMiB;

constexpr size_t kLongKey = 48;

// Calls `study` with a sample, where the input is large enough to repay that.
void with_sample(const Task& task, const input::Sources& sources, const Plan& plan, size_t memory,
                 Session& session, const auto& study) {
  const input::Sources::Survey& survey = sources.survey();
  const bool may_need_disk = survey.bytes > plan.counting / 4;
  if (survey.sequential != 0 || (survey.bytes <= kFewKeyBytes && !may_need_disk)) return;
  constexpr uint64_t kMostPieces = 48;
  const size_t pieces = may_need_disk ? kMostPieces : std::min(survey.bytes / (4 * kMiB), kMostPieces);
  try {
    study(Sample(task, sources, pieces, plan, memory, session));
  } catch (const Error&) {
    // A sample is only advice. If the input is at fault, the first pass can say on which line.
  }
}

void advise(aggregate::Sieve& sieve, const Sample& sample, uint64_t input_bytes, const Plan& plan) {
  const aggregate::Census census = sample.census();
  const size_t top = sieve.top();
  // A sample may show only a few of the leaders: sorted input has each in one place.
  if (census.has_leaders((top + 7) / 8, sieve.buckets())) {
    sieve.expect_skew();
    if (census.has_leaders(top, sieve.buckets()) && sample.leaders_come_early(top)) sieve.set_patience(0);
    return;
  }

  const size_t key_size = census.mean_key_size();
  const double bytes_to_keep =
      std::min(census.estimated_keys() * static_cast<double>(key_size), static_cast<double>(input_bytes));
  const bool keys_are_the_work = key_size >= kLongKey && sample.share_of_keys() >= 0.25;
  const bool are_many =
      bytes_to_keep > static_cast<double>(std::min<uint64_t>(8 * plan.counting, kFewKeyBytes));
  if (keys_are_the_work && are_many && sample.distinct_keys() >= 8 * top) {
    sieve.count_digests_first(census.nth_smallest_key(top));
  }
}

}  // namespace

// Where a short key has much of the input, only pairs can spread its values over the threads.
bool suits_grouping(const Task& task, const input::Sources& sources, const Plan& plan, Session& session) {
  if (!task.measures.has_pairs() || session.options().strategy != Strategy::automatic) return false;
  bool has_heavy_key = task.selection.key_names().empty();
  if (!has_heavy_key) {
    with_sample(task, sources, plan, plan.counting, session, [&](const Sample& sample) {
      const aggregate::Census census = sample.census();
      has_heavy_key = census.largest_share() > 0.4 && census.mean_key_size() < kLongKey;
    });
  }
  return !has_heavy_key;
}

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

  aggregate::Sieve sieve(ordering.top(), std::min(lane / 32, 64 * kKiB), session.workspace().hasher,
                         session.budget());
  // Another pass costs most where the input must be decoded, and least where counting is most of the work.
  if (survey.sequential == 0) {
    sieve.set_patience(survey.bytes > kFewKeyBytes && task.selection.request().fields.empty() ? 0 : 8 * kMiB);
  }
  with_sample(task, sources, plan, plan.counting - sieve.working_memory(), session,
              [&](const Sample& sample) { advise(sieve, sample, survey.bytes, plan); });
  return sieve;
}

}  // namespace tallyho::engine
