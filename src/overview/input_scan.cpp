#include "overview/input_scan.hpp"

#include "values/key.hpp"

namespace tallyho::overviews {

// Puts the topic in front of each key. Under --each, it takes the place of the field's.
class InputScan::Tagger final : public EntrySink {
 public:
  Tagger(std::span<const TopicId> ids, bool has_places, EntrySink& sink, Budget& budget)
      : ids_(ids), has_places_(has_places), sink_(sink), keys_(budget) {}

  void add(const Entries& entries) override {
    if (entries.size() == 0) return;
    // A batch is of one field.
    const std::string_view place = has_places_ ? first_key_field(entries.keys[0]) : "";
    std::array<TopicId, 1 + kPadding / sizeof(TopicId)> id{
        ids_[has_places_ ? place_of_field(place.substr(0, place.size() - 1)) : 0]};
    std::array<std::string_view, kBatchSize> tagged;
    std::ranges::transform(entries.keys, tagged.begin(),
                           [&](std::string_view key) { return key.substr(place.size()); });
    keys_.clear();
    prefix_keys({reinterpret_cast<const char*>(id.data()), sizeof(TopicId)}, {tagged.data(), entries.size()},
                tagged.data(), keys_);
    sink_.add({{tagged.data(), entries.size()}, entries.counts, entries.states, entries.state_words});
  }

 private:
  std::span<const TopicId> ids_;
  bool has_places_;
  EntrySink& sink_;
  Arena keys_;
};

struct InputScan::QueryScan {
  QueryScan(const Query& its_query, std::vector<size_t> its_topics, Sinks sinks, Budget& budget)
      : topics(std::move(its_topics)),
        ids(topics.size()),
        query({its_query}),
        charge(budget, query.projection.memory()) {
    std::vector<EntrySink*> tagging;
    for (EntrySink* sink : sinks)
      tagging.push_back(&taggers.emplace_back(ids, its_query.each, *sink, budget));
    scan.emplace(query, tagging, budget);
  }

  std::vector<size_t> topics;  // Places in the outline.
  std::vector<TopicId> ids;
  const engine::CompiledQuery query;
  Charge charge;
  std::list<Tagger> taggers;
  std::optional<engine::Scan> scan;
};

InputScan::InputScan(const Outline& outline, const TopicCounts& into, Budget& budget) {
  const auto add = [&](Query query, std::vector<size_t> topics) {
    // All must agree on where records end, and recognition depends on the fields that are asked for.
    query.reading.format = outline.format;
    scans_.emplace_back(query, std::move(topics), (query.measures.empty() ? into.counts : into.sums)->sinks(),
                        budget);
  };
  Query each = outline.topics[0].query;
  each.each = true;
  each.keys.clear();
  std::vector<size_t> plain;
  for (size_t i = 0; i < outline.topics.size(); ++i) {
    if (!outline.topics[i].is_plain) continue;
    plain.push_back(i);
    each.keys.push_back(outline.topics[i].query.keys[0]);
  }
  if (!plain.empty()) add(each, plain);
  for (size_t i = 0; i < outline.topics.size(); ++i) {
    if (!outline.topics[i].is_plain) add(outline.topics[i].query, {i});
  }
}

InputScan::~InputScan() = default;

std::optional<input::Framing> InputScan::recognize(const input::Origin& origin, std::string_view head,
                                                   input::HeadEnd end) {
  std::optional<input::Framing> first;
  for (QueryScan& each : scans_) {
    std::optional<input::Framing> framing = each.scan->recognizer(origin)(head, end);
    if (!framing) return std::nullopt;
    if (!first) first = std::move(framing);
  }
  return first;
}

void InputScan::set_ids(std::span<const TopicId> ids) {
  for (QueryScan& each : scans_) {
    std::ranges::transform(each.topics, each.ids.begin(), [&](size_t topic) { return ids[topic]; });
  }
}

bool InputScan::consume(size_t thread, const input::Frame& frame) {
  for (QueryScan& each : scans_) each.scan->consume(thread, frame);
  return (frames_left_ += frame.last ? static_cast<int64_t>(frame.chunk.sequence) : -1) == 0;
}

Totals InputScan::totals() const {
  Totals totals = scans_.front().scan->totals();
  totals.counted /= scans_.front().topics.size();
  return totals;
}

}  // namespace tallyho::overviews
