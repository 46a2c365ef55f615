// All topics are counted together: a key is the number of its topic, and then what the topic's query made.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "counting/aggregation.hpp"

namespace tallyho::overviews {

using TopicId = uint16_t;

inline TopicId take_topic(std::string_view& key) {
  const auto topic = load<TopicId>(key.data());
  key.remove_prefix(sizeof topic);
  return topic;
}

// Sums have an aggregation of their own, so that the other entries need no room for them.
struct TopicCounts {
  std::unique_ptr<counting::Aggregation> counts;
  std::unique_ptr<counting::Aggregation> sums;
};

}  // namespace tallyho::overviews
