// What stands between a query's entries and the aggregations that all topics share.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "overview/topic_counts.hpp"
#include "values/key.hpp"
#include "values/scanner.hpp"

namespace tallyho::overviews {

// Puts the topic in front of each key. Under --each, it takes the place of the field's.
class Tagger final : public EntrySink {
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

// Takes one entry for each request, whose key is its status and its route. The route goes on to the topic of
// sizes, and to that of errors if the status is 4xx or 5xx. That spares parsing each record again.
class RouteSplitter final : public EntrySink {
 public:
  RouteSplitter(EntrySink& sizes, EntrySink& errors) : sizes_(sizes), errors_(errors) {}

  void add(const Entries& entries) override {
    std::array<std::string_view, kBatchSize> routes;
    std::array<std::string_view, kBatchSize> errors;
    size_t error_count = 0;
    for (size_t i = 0; i < entries.size(); ++i) {
      const std::string_view key = entries.keys[i];
      const bool is_usual =
          key.size() > 3 && key[3] == 0 && is_digit(key[0]) && is_digit(key[1]) && is_digit(key[2]);
      routes[i] = errors[error_count] = key.substr(is_usual ? 4 : first_key_field(key).size());
      error_count += is_usual && (key[0] == '4' || key[0] == '5') ? 1 : 0;
    }
    sizes_.add({{routes.data(), entries.size()}, entries.counts, entries.states, entries.state_words});
    errors_.add({{errors.data(), error_count}});
  }

 private:
  EntrySink& sizes_;
  EntrySink& errors_;
};

}  // namespace tallyho::overviews
