#include "overview/drain.hpp"

#include <mutex>

#include "engine/pattern_aggregation.hpp"
#include "engine/planner.hpp"
#include "patterns/pattern_cache.hpp"
#include "spill/stored_entries.hpp"
#include "values/key.hpp"

namespace tallyho::overviews {
namespace {

using counting::Aggregation;
using spill::StoredEntries;

// Calls `visit` with each entry, on one thread at a time.
void drain_serially(Aggregation& source, const auto& visit) {
  std::mutex mutex;
  FunctionSink sink([&](const Entries& entries) {
    const std::lock_guard lock(mutex);
    for (size_t i = 0; i < entries.size(); ++i) visit(entries[i]);
  });
  source.drain(std::vector<EntrySink*>(source.finish([](size_t /*memory*/) { return true; }).threads, &sink));
}

// Returns the entries that must be seen again: those of shapes and of times.
StoredEntries drain_counts(Aggregation& counts, std::deque<Tally>& tallies,
                           engine::ExecutionContext& context) {
  std::mutex mutex;
  const auto sort_out = [&](EntrySink* store) {
    return FunctionSink([&, store](const Entries& entries) {
      const std::lock_guard lock(mutex);
      Batcher stored(*store, 0);
      for (size_t i = 0; i < entries.size(); ++i) {
        std::string_view key = entries.keys[i];
        Tally& tally = tallies[take_topic(key)];
        if (tally.topic.kind == Topic::Kind::times) tally.note_time(time_of_field(key));
        if (tally.topic.kind == Topic::Kind::times || tally.topic.kind == Topic::Kind::patterns) {
          stored.push(entries[i]);
        } else {
          tally.add(key, entries[i].count);
        }
      }
      stored.flush();
    });
  };
  const counting::DrainPlan plan =
      counts.finish([&](size_t /*memory*/) { return context.workspace().temp.is_allowed(); });
  return {0, plan.threads, std::min(plan.consumer_memory, engine::room_for_shapes(context.budget())),
          context.workspace(), [&](Sinks sinks) { counts.drain(Adapters(sinks, sort_out).sinks()); }};
}

// Calls `visit` with the topic, the key and the count of each.
void visit_stored(const StoredEntries& stored, const auto& visit) {
  FunctionSink sink([&](const Entries& entries) {
    for (size_t i = 0; i < entries.size(); ++i) {
      std::string_view key = entries.keys[i];
      const TopicId topic = take_topic(key);
      visit(topic, key, entries[i].count);
    }
  });
  stored.send(std::array<EntrySink*, 1>{&sink});
}

// Each topic's patterns are learnt from its own shapes, as its command would.
void tally_patterns(const StoredEntries& stored, size_t id, Tally& tally, engine::ExecutionContext& context) {
  Budget& budget = context.budget();
  const auto for_each_shape = [&](const patterns::Model::Visit& visit) {
    visit_stored(stored, [&](TopicId topic, std::string_view shape, uint64_t count) {
      if (topic == id) visit(shape, count);
    });
  };
  const patterns::Model model(for_each_shape, budget);
  const StateLayout no_state;
  const std::unique_ptr<Aggregation> counts =
      engine::plan_all_entries(no_state, 1, budget.available() / 4 * 3, context);
  patterns::PatternCache cache(model, budget);
  Arena keys(budget);
  Batcher batcher(*counts->sinks()[0], 0, &keys);
  for_each_shape([&](std::string_view shape, uint64_t count) {
    batcher.make_room();
    batcher.append(keys.copy(cache.pattern_of(shape)), count);
  });
  batcher.flush();
  drain_serially(*counts, [&](const Entry& entry) { tally.add(entry.key, entry.count); });
}

}  // namespace

std::string drain(TopicCounts counted, const aggregate::Measures& sum, std::deque<Tally>& tallies,
                  engine::ExecutionContext& context) {
  drain_serially(*counted.sums, [&](Entry entry) {
    Tally& tally = tallies[take_topic(entry.key)];
    tally.add(entry.key, entry.count, sum.value(entry, 0, aggregate::Side::current));
  });
  counted.sums.reset();
  const StoredEntries stored = drain_counts(*counted.counts, tallies, context);
  std::string method(counted.counts->method());
  counted.counts.reset();

  visit_stored(stored, [&](TopicId topic, std::string_view key, uint64_t count) {
    if (tallies[topic].topic.kind == Topic::Kind::times) tallies[topic].add_time(time_of_field(key), count);
  });
  for (size_t id = 0; id < tallies.size(); ++id) {
    if (tallies[id].topic.kind == Topic::Kind::patterns) tally_patterns(stored, id, tallies[id], context);
  }
  return method;
}

}  // namespace tallyho::overviews
