#include "aggregate/value_lists.hpp"

#include <algorithm>

namespace tallyho::aggregate {
namespace {

// Followed by its records, each a value for every pair column.
struct alignas(Decimal) Node {
  Node* previous;
  uint32_t size;
  uint32_t capacity;

  Decimal* values() { return reinterpret_cast<Decimal*>(this + 1); }
};

Node* latest_node(const void* state) { return load<Node*>(state); }

// Calls `visit` with each record of a list.
void for_each_record(const void* state, size_t columns, const auto& visit) {
  for (Node* node = latest_node(state); node != nullptr; node = node->previous) {
    __builtin_prefetch(node->previous);
    for (size_t i = 0; i < node->size; ++i) visit(node->values() + i * columns);
  }
}

}  // namespace

class alignas(64) ValueLists::Lane {
 public:
  Lane(const ValueLists& lists, size_t memory, const Hasher& hasher)
      : measures_(lists.measures_),
        columns_(measures_.pair_columns().size()),
        node_memory_(memory / 3),
        table_(lists.layout_, hasher, memory / 3, lists.budget_),
        nodes_(lists.budget_),
        budget_(lists.budget_) {}

  // Keeps all of the batch, or none of it.
  bool add(const select::Selected& batch) {
    const size_t most = batch.keys.size() * node_bytes(kLargestNode);
    char* next = nodes_.try_reserve(most, node_memory_ - nodes_.footprint());
    States states;
    if (next == nullptr || !table_.find_or_admit(batch.keys, states)) return false;
    const size_t size = batch.keys.size();
    for (size_t i = 0; i < size; ++i) __builtin_prefetch(latest_node(states[i]), 1);
    for (size_t i = 0; i < size; ++i) {
      Node* node = latest_node(states[i]);
      if (node == nullptr || node->size == node->capacity) {
        const uint32_t capacity = node == nullptr ? 3 : std::min(2 * node->capacity + 1, kLargestNode);
        node = new (std::exchange(next, next + node_bytes(capacity))) Node{node, 0, capacity};
        store(states[i], node);
      }
      Decimal* const record = node->values() + node->size++ * columns_;
      for (size_t column = 0; column < columns_; ++column) {
        record[column] = batch.values[measure_of(column)].numbers[i];
      }
    }
    nodes_.commit(next);
    records_ += size;
    return true;
  }

  // Moves the lists of `other` behind its own, as far as their keys fit. The nodes stay where they are.
  bool adopt(Lane& other) {
    bool all_fit = true;
    FunctionSink splice([&](const Entries& entries) {
      States ours;
      States theirs;
      all_fit = all_fit && table_.find_or_admit(entries.keys, ours) &&
                other.table_.find_or_admit(entries.keys, theirs);
      for (size_t i = 0; all_fit && i < entries.size(); ++i) {
        Node* oldest = latest_node(theirs[i]);
        if (oldest == nullptr) continue;
        while (oldest->previous != nullptr) oldest = oldest->previous;
        oldest->previous = latest_node(ours[i]);
        *ours[i] = std::exchange(*theirs[i], 0);
      }
    });
    other.table_.limit_keys(0);  // So that it cannot grow, and move, while it is sent.
    other.table_.send(splice);
    return all_fit;
  }

  void give_back(select::SelectedSink& sink) {
    if (table_.size() == 0) return;
    const Block memory(budget_, columns_ * kBatchSize * sizeof(Decimal));
    const std::span<Decimal> numbers = memory.as<Decimal>();
    std::vector<select::Values> values(measures_.size());
    for (size_t column = 0; column < columns_; ++column) {
      for (const size_t measure : measures_.pair_columns()[column].measures) {
        values[measure] = {&numbers[column * kBatchSize]};
      }
    }
    std::array<std::string_view, kBatchSize> keys;
    size_t size = 0;
    const auto flush = [&] { sink.add({std::span(keys).first(std::exchange(size, 0)), values}); };
    FunctionSink unpack([&](const Entries& entries) {
      for (size_t i = 0; i < entries.size(); ++i) {
        for_each_record(entries[i].state, columns_, [&](const Decimal* record) {
          for (size_t column = 0; column < columns_; ++column) {
            numbers[column * kBatchSize + size] = record[column];
          }
          keys[size++] = entries.keys[i];
          if (size == kBatchSize) flush();
        });
      }
    });
    table_.send(unpack);
    flush();
    table_.reset(0);
  }

  void release_nodes() {
    nodes_.release();
    records_ = 0;
  }

  const Table& table() const { return table_; }
  uint64_t records() const { return records_; }

 private:
  using States = std::array<uint64_t*, kBatchSize>;
  static constexpr uint32_t kLargestNode = 127;

  size_t node_bytes(size_t capacity) const { return sizeof(Node) + capacity * columns_ * sizeof(Decimal); }
  size_t measure_of(size_t column) const { return measures_.pair_columns()[column].measures[0]; }

  const Measures& measures_;
  size_t columns_;
  size_t node_memory_;
  Table table_;
  Arena nodes_;
  Budget& budget_;
  uint64_t records_ = 0;
};

bool ValueLists::serves(const Measures& measures) {
  return measures.has_pairs() && measures.layout().words() == 0 &&
         std::ranges::none_of(measures.pair_columns(), &Measures::PairColumn::is_distinct);
}

ValueLists::ValueLists(const Measures& measures, size_t lanes, size_t memory, const Hasher& hasher,
                       Budget& budget)
    : measures_(measures), budget_(budget) {
  layout_.add_number(StateLayout::Combine::count);
  for (size_t i = 0; i < lanes; ++i) lanes_.push_back(std::make_unique<Lane>(*this, memory / lanes, hasher));
}

ValueLists::~ValueLists() = default;

void ValueLists::add(size_t lane, const select::Selected& batch, select::SelectedSink& fallback) {
  if (!overflowed_.load(std::memory_order_relaxed)) {
    if (lanes_[lane]->add(batch)) return;
    overflowed_ = true;
  }
  lanes_[lane]->give_back(fallback);
  lanes_[lane]->release_nodes();
  fallback.add(batch);
}

bool ValueLists::close(select::SelectedSink& fallback) {
  for (size_t i = 1; i < lanes_.size() && !overflowed_; ++i) overflowed_ = !lanes_[0]->adopt(*lanes_[i]);
  if (!overflowed_) return true;
  for (const auto& lane : lanes_) lane->give_back(fallback);
  for (const auto& lane : lanes_) lane->release_nodes();
  return false;
}

uint64_t ValueLists::records() const {
  uint64_t records = 0;
  for (const auto& lane : lanes_) records += lane->records();
  return records;
}

void ValueLists::send(size_t part, size_t parts, EntrySink& sink) const {
  const size_t columns = measures_.pair_columns().size();
  const size_t words = measures_.final_layout().words();
  Batcher batcher(sink, words);
  Block scratch(budget_, 0);
  const auto finish = [&](const Entry& entry) {
    uint64_t count = 0;
    for (const Node* node = latest_node(entry.state); node != nullptr; node = node->previous) {
      count += node->size;
    }
    if (count * sizeof(Decimal) > scratch.size()) scratch.resize(count * sizeof(Decimal));
    batcher.make_room();
    uint64_t* const state = batcher.append(entry.key, count);
    std::fill_n(state, words, 0);
    for (size_t column = 0; column < columns; ++column) {
      Decimal* const values = scratch.as<Decimal>().data();
      size_t size = 0;
      for_each_record(entry.state, columns, [&](const Decimal* record) {
        values[size] = record[column];
        size += record[column] != kNoDecimal ? 1 : 0;
      });
      if (size == 0) continue;
      for (const size_t measure : measures_.pair_columns()[column].measures) {
        Decimal* const chosen = values + measures_.percentile_rank(measure, size) - 1;
        std::nth_element(values, chosen, values + size);
        measures_.set_percentile(measure, Side::current, *chosen, state);
      }
    }
  };
  size_t batches = 0;
  FunctionSink finish_own_batches([&](const Entries& entries) {
    if (batches++ % parts != part) return;
    for (size_t i = 0; i < entries.size(); ++i) __builtin_prefetch(latest_node(entries[i].state));
    for (size_t i = 0; i < entries.size(); ++i) finish(entries[i]);
  });
  lanes_[0]->table().send(finish_own_batches);
  batcher.flush();
}

}  // namespace tallyho::aggregate
