#include "overview/input_scan.hpp"

#include "overview/topic_sinks.hpp"

namespace tallyho::overviews {

struct InputScan::QueryScan {
  QueryScan(const Query& its_query, std::vector<size_t> its_topics, const TopicCounts& into, Budget& budget)
      : topics(std::move(its_topics)),
        ids(topics.size()),
        query({its_query}),
        charge(budget, query.projection.memory()) {
    const Sinks counts = into.counts->sinks();
    std::vector<EntrySink*> sinks;
    for (size_t thread = 0; thread < counts.size(); ++thread) {
      if (its_query.measures.empty()) {
        sinks.push_back(&taggers.emplace_back(ids, its_query.each, *counts[thread], budget));
        continue;
      }
      Tagger& sizes =
          taggers.emplace_back(std::span(ids).first(1), false, *into.sums->sinks()[thread], budget);
      Tagger& errors = taggers.emplace_back(std::span(ids).last(1), false, *counts[thread], budget);
      sinks.push_back(&splitters.emplace_back(sizes, errors));
    }
    scan.emplace(query, sinks, budget);
  }

  std::vector<size_t> topics;  // Places in the outline.
  std::vector<TopicId> ids;
  const engine::CompiledQuery query;
  Charge charge;
  std::list<Tagger> taggers;
  std::list<RouteSplitter> splitters;
  std::optional<engine::Scan> scan;
};

InputScan::InputScan(const Outline& outline, const TopicCounts& into, Budget& budget) {
  const auto add = [&](Query query, std::vector<size_t> topics) {
    // All must agree on where records end, and recognition depends on the fields that are asked for.
    query.reading.format = outline.format;
    scans_.emplace_back(query, std::move(topics), into, budget);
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
    const Topic& topic = outline.topics[i];
    if (!topic.status.empty()) {
      Query sizes = outline.topics[i - 1].query;
      sizes.keys.insert(sizes.keys.begin(), topic.status);
      add(sizes, {i - 1, i});
    } else if (!topic.is_plain && topic.kind != Topic::Kind::sizes) {
      add(topic.query, {i});
    }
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
