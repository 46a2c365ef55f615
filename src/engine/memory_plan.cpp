#include "engine/memory_plan.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "counting/aggregation_plan.hpp"
#include "engine/scan.hpp"
#include "input/reader.hpp"
#include "os/machine.hpp"
#include "os/threads.hpp"

namespace tallyho::engine {
namespace {

using Survey = input::Sources::Survey;

// A stack, and the heap that malloc may make for the thread.
constexpr size_t kThreadMemory = os::kThreadStackSize + 144 * kKiB;
// With less, a second thread would cost more in passes over the disk than it gains.
constexpr size_t kLeastMemoryPerThread = 1536 * kKiB;
constexpr size_t kLeastCounting = 96 * kKiB;
constexpr size_t kLongestRecord = 1024 * kMiB;

size_t threads_wanted(const Survey& survey, const ExecutionContext& context) {
  constexpr uint64_t kBytesWorthAThread = 512 * kKiB;
  constexpr uint64_t kUsualExpansion = 8;
  const uint64_t work =
      survey.bytes * (survey.codec_memory == 0 ? 1 : kUsualExpansion) + survey.files * 16 * kKiB;
  const uint64_t useful =
      survey.pipes != 0 || context.tuning().chunk_size != 0 ? UINT64_MAX : work / kBytesWorthAThread;
  if (useful <= 1) return 1;
  // More threads than processors would only take turns, each with a table of its own.
  const size_t processors =
      context.tuning().processors != 0 ? context.tuning().processors : os::usable_processors();
  const size_t asked = context.options().threads != 0 ? context.options().threads : processors;
  return std::min<uint64_t>({useful, asked, processors});
}

input::ReadPlan plan_reading(const Survey& survey, const ExecutionContext& context, size_t memory,
                             size_t threads, size_t usual_chunk) {
  input::ReadPlan plan;
  plan.chunk_size = context.tuning().chunk_size != 0 ? context.tuning().chunk_size : usual_chunk;
  constexpr size_t kLineEnd = 2;
  plan.longest_record = std::min(memory / input::kRecordDivisor, kLongestRecord) + kLineEnd;
  plan.headroom = std::min(plan.longest_record, plan.chunk_size);
  plan.buffers = 2 * threads - 1;

  // Standard streams, the temporary file, a saved result, and some for the caller and for libc.
  constexpr size_t kOtherDescriptors = 10;
  const size_t each = survey.pipes == 0 ? 1 : 1 + os::Relay::kDescriptors;
  const size_t descriptors =
      (std::max(os::descriptor_limit() - survey.held, kOtherDescriptors) - kOtherDescriptors) / each;
  const size_t affordable = memory / 4 / (survey.codec_memory + plan.longest_record);
  const size_t texts = survey.archives != 0 ? SIZE_MAX : survey.files + survey.pipes;
  plan.open_inputs =
      std::max<size_t>(std::min({threads == 1 ? 1 : threads + 1, texts, descriptors, affordable}), 1);

  const bool may_hide_windows = survey.codec_memory > input::kGzipMemory || survey.pipes > 1;
  plan.decoding.codec_memory =
      std::max(survey.codec_memory, may_hide_windows ? memory / input::kUnforeseenCodecDivisor : 0);
  // The fixed needs of gzip and of archives are known in small pages, and each block takes whole ones.
  constexpr size_t kFixedBlocks = 4;
  if (survey.codec_memory != 0) plan.decoding.codec_memory += kFixedBlocks * (Block::page_size() - 4 * kKiB);
  plan.decoding.buffer_size = usual_chunk / 2;
  return plan;
}

// Each thread has room for the records of a usual chunk, and one at a time for the longest.
size_t scanning_memory(Need need, const input::ReadPlan& plan, size_t threads) {
  const size_t usual = std::max(plan.chunk_size, 32 * kKiB) / 2;
  const bool has_longer = plan.longest_record > usual + Block::page_size() / 2;
  return threads * need.for_records_of(usual) + (has_longer ? need.for_records_of(plan.longest_record) : 0);
}

// With as many threads as still leave each enough to count with.
std::optional<MemoryPlan> plan_within(size_t memory, Need need, const CompiledQuery& query,
                                      const Survey& survey, const ExecutionContext& context) {
  const size_t usable = memory - std::min(memory, context.memory_set_aside());
  // Under `hash` with little memory, one thread is better: each thread's table may hold the same keys.
  const size_t least_for_threads =
      context.options().strategy == Strategy::hash ? counting::AggregationPlan::kLeastForPages : 0;
  MemoryPlan plan;
  for (plan.threads = std::clamp<size_t>(usable / kLeastMemoryPerThread, 1, threads_wanted(survey, context));
       plan.threads > 0; --plan.threads) {
    // A chunk should stay in the core's cache, and be worth the system call.
    const size_t usual_chunk =
        std::clamp(std::bit_floor(memory / (32 * plan.threads)), 32 * kKiB, 256 * kKiB);
    plan.reading = plan_reading(survey, context, memory, plan.threads, usual_chunk);
    plan.overhead = query.projection.memory() + (plan.threads - 1) * kThreadMemory;
    const bool converts = survey.converted || !query.subject.query.reading.encoding.empty();
    const size_t reading = input::Reader::memory(plan.reading, survey, converts) +
                           scanning_memory(need, plan.reading, plan.threads);
    plan.counting = usable - std::min(usable, plan.overhead + reading);
    const size_t least = plan.threads == 1
                             ? kLeastCounting
                             : std::max({usable / 3, plan.threads * 512 * kKiB, least_for_threads});
    if (plan.counting >= least) return plan;
  }
  return std::nullopt;
}

// The needs are worst cases, which hardly coincide. So where they leave too little, the run still starts,
// with all buffers at their smallest, and fails only if the budget does run out.
MemoryPlan frugal_plan(const CompiledQuery& query, const Survey& survey, const ExecutionContext& context) {
  return {.reading = plan_reading(survey, context, context.options().memory, 1, 8 * kKiB),
          .overhead = query.projection.memory(),
          .counting = kLeastCounting};
}

}  // namespace

MemoryPlan plan_memory(const CompiledQuery& query, const Survey& survey, const ExecutionContext& context) {
  const size_t memory = context.options().memory;
  const Need need = Scan::thread_need(query, survey.saved.has_value());
  std::optional<MemoryPlan> plan = plan_within(memory, need, query, survey, context);
  if (!plan && survey.codec_memory <= input::kGzipMemory) plan = frugal_plan(query, survey, context);
  if (plan) {
    plan->reading.decoding.reading = query.subject.query.reading;
    return *plan;
  }
  size_t enough = round_up(memory + 1, kMiB);
  while (!plan_within(enough, need, query, survey, context) && enough < SIZE_MAX / 2) {
    enough += round_up(enough / 16, kMiB);
  }
  fail("out of memory: ", survey.archives != 0 ? "unpacking " : "decompressing ", survey.codec_memory_input,
       " needs --memory ", size_text(enough));
}

void plan_unpacking(MemoryPlan& plan, const Survey& survey, const Options& options) {
  // `hash` fails if the keys do not fit, so they get all.
  if (plan.threads == 1 || survey.codec_memory == 0 || options.strategy == Strategy::hash) return;
  constexpr size_t kMostPerThread = 256 * kMiB;
  constexpr size_t kLeastPerJob = 4 * kMiB;
  const size_t memory = std::min(plan.counting / 4, plan.threads * kMostPerThread);
  const size_t jobs = std::min(2 * plan.threads, memory / (survey.codec_memory + kLeastPerJob));
  if (jobs == 0) return;
  plan.reading.unpacking = {memory, jobs, std::max<size_t>(plan.reading.chunk_size / 2, 1)};
  plan.counting -= memory;
}

}  // namespace tallyho::engine
