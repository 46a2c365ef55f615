#include "engine/pattern_aggregation.hpp"

#include "base/fail.hpp"
#include "engine/planner.hpp"
#include "holistic/pairs.hpp"
#include "patterns/pattern_cache.hpp"
#include "spill/stored_entries.hpp"
#include "values/key.hpp"

namespace tallyho::engine {
namespace {

using aggregate::Side;
using counting::Aggregation;
using spill::StoredEntries;

// The key of an entry that has a shape.
struct ShapedKey {
  ShapedKey(std::string_view whole, const CompiledQuery& query) {
    const holistic::PairKey pair =
        query.measures.is_holistic() ? holistic::PairKey::split(whole) : holistic::PairKey{whole};
    shape = pair.key;
    for (size_t left = query.projection.keys.size(); left > 1; --left) {
      shape.remove_prefix(first_key_field(shape).size());
    }
    group = {pair.key.data(), shape.data()};
    tagged_value = pair.tagged_value;
  }

  std::string_view group;  // All fields before the shape, with their end marks.
  std::string_view shape;
  std::string_view tagged_value;
};

// Puts patterns in the place of shapes.
class PatternWriter final : public EntrySink {
 public:
  PatternWriter(const CompiledQuery& query, const patterns::Model& model, EntrySink& sink, Budget& budget)
      : query_(query), patterns_(model, budget), sink_(sink), keys_(budget) {}

  void add(const Entries& entries) override {
    Batcher batcher(sink_, query_.measures.layout().words(), &keys_);
    for (size_t i = 0; i < entries.size(); ++i) {
      Entry entry = entries[i];
      const ShapedKey key(entry.key, query_);
      const std::string_view pattern = patterns_.pattern_of(key.shape);
      const size_t size = key.group.size() + pattern.size();
      batcher.make_room();
      char* to = keys_.reserve(kLongestVarint + size + key.tagged_value.size());
      if (query_.measures.is_holistic()) to = write_varint(to, size);
      for (const std::string_view part : {key.group, pattern, key.tagged_value}) {
        to += part.copy(to, part.size());
      }
      entry.key = keys_.commit(to);
      batcher.append(entry);
    }
    batcher.flush();
  }

 private:
  const CompiledQuery& query_;
  patterns::PatternCache patterns_;
  EntrySink& sink_;
  Arena keys_;
};

class PatternAggregation final : public Aggregation {
 public:
  PatternAggregation(const CompiledQuery& query, size_t threads, size_t memory, ExecutionContext& context)
      : query_(query),
        context_(context),
        counts_(plan_all_entries(query.measures.layout(), threads, memory, context)) {
    sinks_.assign(counts_->sinks().begin(), counts_->sinks().end());
  }

  counting::DrainPlan finish(const counting::FitsIn& consumer_fits_in) override {
    count_patterns(store(std::move(counts_), query_.measures.layout()));
    return counts_->finish(consumer_fits_in);
  }

  Coverage drain(Sinks sinks) override { return counts_->drain(sinks); }
  std::string_view method() const override { return method_; }

 private:
  // The rest is for reading what is stored and rewriting it, which may take each thread most of a MiB.
  size_t memory_to_count() const { return context_.budget().available() / 4 * 3; }
  size_t threads_to_count(const StoredEntries& entries) const {
    return std::clamp<size_t>(memory_to_count() / (3 * kMiB), 1, entries.parts());
  }

  StoredEntries store(std::unique_ptr<Aggregation> counts, const StateLayout& layout) {
    const size_t room = room_for_shapes(context_.budget());
    const counting::DrainPlan plan =
        counts->finish([&](size_t /*memory*/) { return context_.workspace().temp.is_allowed(); });
    if (method_.empty()) method_ = counts->method();
    return {layout.words(), plan.threads, std::min(plan.consumer_memory, room), context_.workspace(),
            [&](Sinks sinks) { counts->drain(sinks); }};
  }

  // Each shape once, with its count in all groups and on both sides.
  StoredEntries total_by_shape(const StoredEntries& entries) {
    const StateLayout no_state;
    auto totals = plan_all_entries(no_state, threads_to_count(entries), memory_to_count(), context_);
    const auto keep_shapes = [&](EntrySink* sink) {
      return FunctionSink([this, sink](const Entries& some) {
        Batcher batcher(*sink, 0);
        for (size_t i = 0; i < some.size(); ++i) {
          const ShapedKey key(some.keys[i], query_);
          if (key.tagged_value.empty()) batcher.push({key.shape, count_on_both_sides(some[i])});
        }
        batcher.flush();
      });
    };
    entries.send(Adapters(totals->sinks(), keep_shapes).sinks());
    return store(std::move(totals), no_state);
  }

  uint64_t count_on_both_sides(const Entry& entry) const {
    return entry.count + (query_.measures.is_compared() ? query_.measures.count(entry, Side::baseline) : 0);
  }

  patterns::Model learn(const StoredEntries& totals) const {
    const auto for_each_shape = [&](const patterns::Model::Visit& visit) {
      FunctionSink sink([&](const Entries& some) {
        for (size_t i = 0; i < some.size(); ++i) visit(some.keys[i], some[i].count);
      });
      totals.send(std::array<EntrySink*, 1>{&sink});
    };
    return {for_each_shape, context_.budget()};
  }

  void count_patterns(const StoredEntries& entries) {
    const aggregate::Measures& measures = query_.measures;
    const bool are_totals =
        query_.projection.keys.size() == 1 && !measures.is_holistic() && !measures.is_compared();
    const patterns::Model model = are_totals ? learn(entries) : learn(total_by_shape(entries));
    counts_ = plan_final_entries(measures, threads_to_count(entries), memory_to_count(), context_);
    const auto write_patterns = [&](EntrySink* sink) {
      return PatternWriter(query_, model, *sink, context_.budget());
    };
    entries.send(Adapters(counts_->sinks(), write_patterns).sinks());
  }

  const CompiledQuery& query_;
  ExecutionContext& context_;
  std::unique_ptr<Aggregation> counts_;  // Of shapes until finish(), and then of patterns.
  std::string_view method_;
};

}  // namespace

void require_memory_for_patterns(std::string_view option, const Budget& budget) {
  if (budget.limit() >= kLeastMemoryForPatterns) return;
  fail("out of memory: ", option, " needs --memory ", size_text(kLeastMemoryForPatterns),
       ", and the budget is ", size_text(budget.limit()));
}

std::unique_ptr<Aggregation> make_pattern_aggregation(const CompiledQuery& query, size_t threads,
                                                      size_t memory, ExecutionContext& context) {
  require_memory_for_patterns("--patterns", context.budget());
  return std::make_unique<PatternAggregation>(query, threads, memory, context);
}

}  // namespace tallyho::engine
