#include "spill/stored_entries.hpp"

#include "engine/execution_context.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

// A key, a count and a state of one word, which is 0 where entries have no state.
using Kept = std::vector<std::tuple<std::string, uint64_t, uint64_t>>;

struct Collector final : EntrySink {
  void add(const Entries& entries) override {
    for (size_t i = 0; i < entries.size(); ++i) {
      const Entry entry = entries[i];
      const uint64_t state = entries.state_words == 0 ? 0 : load<uint64_t>(entry.state);
      kept.emplace_back(entry.key, entry.count, state);
    }
  }
  Kept kept;
};

// The codec has a short form and a long one, so both are mixed.
Kept mixed_entries(size_t count) {
  Kept kept;
  for (size_t i = 0; i < count; ++i) {
    kept.emplace_back(concat(std::string(i == 700 ? 70 * kKiB : i % 90, 'k'), i), i % 3 == 0 ? 500 : 1, 0);
  }
  return kept;
}

class Storing : public ::testing::Test {
 protected:
  spill::StoredEntries store(const Kept& kept, size_t threads, size_t memory, size_t state_words = 0) {
    return {state_words, threads, memory, context.workspace(), [&](Sinks sinks) {
              for (size_t i = 0; i < kept.size(); ++i) {
                const auto& [key, count, state] = kept[i];
                const std::string padded = key + std::string(kPadding, '\0');
                const std::string_view view(padded.data(), key.size());
                sinks[i % threads]->add({{&view, 1}, &count, &state, state_words});
              }
            }};
  }

  uint64_t spilled() { return context.workspace().temp.bytes_written(); }

  engine::ExecutionContext context{{.memory = 16 * kMiB}, {}};
};

TEST_F(Storing, KeepsTheOrderOnTheHeapInPagesAndOnDisk) {
  for (const size_t memory : {kMiB, 20 * kKiB, size_t{0}}) {
    for (const size_t count : {0, 10, 100, 3000}) {
      const Kept kept = mixed_entries(count);
      const uint64_t spilled_before = spilled();
      const spill::StoredEntries stored = store(kept, 1, memory);
      EXPECT_LE(stored.memory(), memory);
      EXPECT_EQ(spilled() != spilled_before, count * 50 > memory) << count << " in " << memory;
      Collector collector;
      stored.send_in_order(collector);
      EXPECT_TRUE(collector.kept == kept) << count << " in " << memory;
    }
  }
}

TEST_F(Storing, AFewEntriesTakeLessThanAPage) { EXPECT_LT(store(mixed_entries(10), 2, kMiB).memory(), kKiB); }

TEST_F(Storing, SendsEachEntryOnceToFewerThreadsAgainAndAgain) {
  Kept kept = mixed_entries(3000);
  for (uint64_t word = 0; auto& entry : kept) std::get<2>(entry) = ++word;
  std::ranges::sort(kept);
  for (const size_t memory : {kMiB, size_t{0}}) {
    const spill::StoredEntries stored = store(kept, 3, memory, 1);
    for (int time = 0; time < 2; ++time) {
      Collector first;
      Collector second;
      stored.send(std::array<EntrySink*, 2>{&first, &second});
      EXPECT_EQ(second.kept.size(), 1000U);
      first.kept.insert(first.kept.end(), second.kept.begin(), second.kept.end());
      std::ranges::sort(first.kept);
      EXPECT_TRUE(first.kept == kept) << memory;
    }
  }
}

}  // namespace
}  // namespace tallyho::testing
