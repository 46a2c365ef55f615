// The saved-result format. docs/saved.md specifies it; every later release must read each version.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "batch/totals.hpp"
#include "saved/shard_set.hpp"
#include "tallyho/query.hpp"

namespace tallyho::saved {

// The one that is written.
constexpr uint8_t kVersion = 3;

// A block is its type, the size of its payload in 4 bytes, the payload, and a checksum of all that in 8.
enum class BlockType : char { header = 'H', entries = 'E', trailer = 'T' };
constexpr size_t kBlockHeadSize = 5;
constexpr size_t kChecksumSize = 8;
// Unless one entry is larger, so that the smallest budget can read it.
constexpr size_t kLargestBlock = 16 * kKiB;

// What a saved result is a result of.
struct Subject {
  Query query;                // Its order matters only to leaders.
  bool leaders = false;       // It holds final entries, and only those that could be shown.
  bool compared = false;      // Of leaders: they were compared with the inputs of --vs.
  std::vector<Field> fields;  // Those that the inputs were found to have, for --each without -k.

  // Whether the entries that it is saved with hold both sides, even if they are not leaders.
  bool is_split() const { return !query.vs_before.empty(); }
};

// Lets a reader tell that no block is missing or repeated, in whatever order it meets them.
struct Manifest {
  uint64_t blocks = 0;  // Before the trailer.
  uint64_t checksum_sum = 0;

  void add(const Manifest& other) {
    blocks += other.blocks;
    checksum_sum += other.checksum_sum;
  }

  bool operator==(const Manifest&) const = default;
};

struct Trailer {
  Manifest manifest;
  Totals totals;
  Lineage lineage;
  uint8_t version = kVersion;  // Repeated here, since blocks are read in any order.
};

// Thrown for bytes that are not what they should be. The caller knows the file's name.
struct Malformed {};

std::string encode(Subject subject);
std::string encode(Trailer trailer);
// The payloads are padded.
Subject decode_subject(std::string_view payload);
Trailer decode_trailer(std::string_view payload);

// The query without what may differ between results that merge: its order, and when, how strictly and from
// which encoding the text was read.
Query essence(Query query);
// For a message: "-k, the measures".
std::string differences(const Query& a, const Query& b);

}  // namespace tallyho::saved
