#include "engine/sieve_plan.hpp"

#include "engine/sample.hpp"

namespace tallyho::engine {
namespace {

// Keys that take less memory than this are cheap enough to keep.
constexpr uint64_t kFewKeyBytes = 32 * kMiB;

void advise(aggregate::Sieve& sieve, const Sample& sample, uint64_t input_bytes, const Plan& plan) {
  const aggregate::Census census = sample.census();
  const size_t top = sieve.top();
  // A sample may show only a few of the leaders: sorted input has each in one place.
  if (census.has_leaders((top + 7) / 8, sieve.buckets())) {
    sieve.expect_skew();
    if (census.has_leaders(top, sieve.buckets()) && sample.leaders_come_early(top)) sieve.set_patience(0);
    return;
  }

  constexpr size_t kLongKey = 48;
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
  if (survey.sequential != 0) return sieve;
  const bool is_large = survey.bytes > kFewKeyBytes;
  sieve.set_patience(is_large && task.selection.request().fields.empty() ? 0 : 8 * kMiB);

  const bool may_need_disk = survey.bytes > plan.counting / 4;
  if (!is_large && !may_need_disk) return sieve;
  constexpr uint64_t kMostPieces = 48;
  const size_t pieces = may_need_disk ? kMostPieces : std::min(survey.bytes / (4 * kMiB), kMostPieces);
  try {
    const Sample sample(task, sources, pieces, plan, plan.counting - sieve.working_memory(), session);
    advise(sieve, sample, survey.bytes, plan);
  } catch (const Error&) {
    // The first pass will meet it too, and can say on which line.
  }
  return sieve;
}

}  // namespace tallyho::engine
