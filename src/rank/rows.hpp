#pragma once

#include <functional>

#include "rank/ordering.hpp"

namespace tallyho::rank {

// Hands `sink` a whole result, of the entries that `send` gives in order. `total` counts all keys, and
// `units` has those of the measures.
void send_rows(const std::function<void(EntrySink&)>& send, const Ordering& ordering, uint64_t total,
               RowSink& sink, Budget& budget, std::span<const std::string> units = {});

}  // namespace tallyho::rank
