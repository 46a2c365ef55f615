#include "saved/reader.hpp"

#include <algorithm>
#include <set>

#include "aggregate/hasher.hpp"
#include "base/fail.hpp"
#include "holistic/pairs.hpp"
#include "input/framer.hpp"
#include "measures/measure_type.hpp"
#include "tallyho/saved.hpp"
#include "values/key.hpp"
#include "values/unit_table.hpp"

namespace tallyho::saved {
namespace {

using input::kSavedMagic;

// The magic bytes and the version, which stand before each header.
constexpr size_t kOpeningSize = kSavedMagic.size() + 1;

[[noreturn]] void fail_damaged(const std::string& name) { fail(name, ": ", input::kSavedDamage); }

// Of the opening or block that starts with these kBlockHeadSize bytes.
uint64_t element_size(const char* head) {
  if (head[0] == kSavedMagic[0]) return kOpeningSize;
  return kBlockHeadSize + uint64_t{load<uint32_t>(head + 1)} + kChecksumSize;
}

struct CheckedBlock {
  BlockType type;
  std::string_view payload;
  uint64_t checksum;

  explicit CheckedBlock(std::string_view block)
      : type(load<BlockType>(block.data())),
        payload(block.substr(kBlockHeadSize, block.size() - kBlockHeadSize - kChecksumSize)),
        checksum(load<uint64_t>(payload.data() + payload.size())) {
    if (aggregate::fixed_hash(block.substr(0, block.size() - kChecksumSize)) != checksum) throw Malformed();
  }
};

class BlockCutter final : public input::Cutter {
 public:
  size_t cut(std::string_view fresh) override {
    size_t last_end = std::string_view::npos;
    for (size_t at = 0; at < fresh.size();) {
      if (head_size_ < kBlockHeadSize) {
        head_[head_size_++] = fresh[at++];
        if (head_size_ == kBlockHeadSize) left_ = element_size(head_.data()) - kBlockHeadSize;
        continue;
      }
      const size_t step = std::min<uint64_t>(left_, fresh.size() - at);
      at += step;
      left_ -= step;
      if (left_ == 0) {
        last_end = at;
        head_size_ = 0;
        closed_ = head_[0] == static_cast<char>(BlockType::trailer);
      }
    }
    return last_end;
  }

  std::string_view unfinished() const override {
    return closed_ && head_size_ == 0 ? "" : input::kSavedDamage;
  }

 private:
  std::array<char, kBlockHeadSize> head_{};
  size_t head_size_ = 0;
  uint64_t left_ = 0;
  bool closed_ = true;  // A range that begins past 0 has no blocks at all.
};

// Fails unless `head` starts with the magic bytes and a version that can be read.
void check_version(std::string_view head, const std::string& name) {
  if (head.size() < kOpeningSize || !head.starts_with(kSavedMagic) || head[kSavedMagic.size()] == 0) {
    fail_damaged(name);
  }
  if (const unsigned version = static_cast<uint8_t>(head[kSavedMagic.size()]); version > unsigned{kVersion}) {
    fail(name, ": the saved result has format version ", version, ", which needs a newer tallyho");
  }
}

Subject read_subject(input::Sources& sources, size_t index, size_t longest_record) {
  const std::string name = input::name_of(sources[index]);
  std::string bytes = sources.head(index, kOpeningSize + kBlockHeadSize);
  check_version(bytes, name);
  try {
    if (bytes.size() < kOpeningSize + kBlockHeadSize ||
        load<BlockType>(&bytes[kOpeningSize]) != BlockType::header) {
      throw Malformed();
    }
    const uint64_t size = element_size(&bytes[kOpeningSize]);
    if (size > longest_record) {
      fail(name, ": the saved result is corrupt, or its query needs a larger --memory");
    }
    bytes = sources.head(index, kOpeningSize + size);
    if (bytes.size() < kOpeningSize + size) throw Malformed();
    bytes.append(kPadding, '\0');
    const CheckedBlock block(std::string_view(bytes).substr(kOpeningSize, size));
    return decode_subject(block.payload);
  } catch (const Malformed&) {
    fail_damaged(name);
  }
}

std::string_view key_of_pair(std::string_view pair, const aggregate::Measures& measures, bool both_sides) {
  if (!holistic::is_valid_pair_key(pair, measures, both_sides)) throw Malformed();
  return holistic::PairKey::split(pair).key;
}

// Before version 3, only plain numbers were read.
KindsMet plain_kinds(const Query& query) {
  std::set<std::string_view> fields;
  for (const Measure& measure : query.measures) {
    if (type_of(measure.kind).reads_numbers()) fields.insert(measure.field);
  }
  KindsMet kinds;
  for (size_t field = 0; field < fields.size(); ++field) kinds.note(field, kPlain, {});
  return kinds;
}

}  // namespace

Subject adopt_first(input::Sources& sources, Subject asked, const Budget& budget) {
  const Subject found =
      read_subject(sources, sources.survey().saved.value(), budget.limit() / input::kRecordDivisor);
  if (takes_saved_query(asked.query)) {
    const Query given = std::exchange(asked.query, found.query);
    asked.query.order = given.order;
    asked.query.filters.now = given.filters.now;
    asked.query.filters.started = given.filters.started;
    asked.query.reading.strict = given.reading.strict;
    if (!given.reading.encoding.empty()) asked.query.reading.encoding = given.reading.encoding;
  }
  asked.fields = found.fields;
  asked.leaders = found.leaders;
  if (found.leaders) asked.compared = found.compared;
  return asked;
}

std::unique_ptr<input::Cutter> make_cutter() { return std::make_unique<BlockCutter>(); }

void Audit::add(const Audit& later) {
  found.add(later.found);
  promised.add(later.promised);
  counts = std::min(counts + later.counts, kCountLimit);
  totals.add(later.totals);
  lineage.add(later.lineage);
}

void Audit::check(const std::string& name) const {
  if (found != promised) fail_damaged(name);
}

BlockReader::BlockReader(const Subject& expected, const rank::Ordering& ordering, Budget& budget)
    : expected_(expected),
      measures_(ordering.measures()),
      has_groups_(ordering.has_groups()),
      layout_(expected.leaders      ? measures_.final_layout()
              : expected.is_split() ? measures_.layout()
                                    : measures_.side_layout()),
      key_(budget, 0),
      keys_(budget, {16 * kKiB, 3 * kBlockSizeFactor}) {
  if (expected.query.every) buckets_.emplace(*expected.query.every);
}

Audit BlockReader::read(std::string_view blocks, const std::string& name, bool baseline, EntrySink& sink) {
  Audit audit;
  Batcher batcher(sink, layout_.words(), &keys_);
  try {
    for (std::string_view element; !blocks.empty(); blocks.remove_prefix(element.size())) {
      if (element_size(blocks.data()) > blocks.size()) throw Malformed();
      element = blocks.substr(0, element_size(blocks.data()));
      if (element[0] == kSavedMagic[0]) {
        check_version(element, name);
        audit.found.checksum_sum += static_cast<uint8_t>(element.back());
        continue;
      }
      const CheckedBlock block(element);
      if (block.type == BlockType::trailer) {
        audit.add(read_trailer(block.payload, name));
        continue;
      }
      audit.found.add({1, block.checksum});
      if (block.type == BlockType::header) {
        check_subject(decode_subject(block.payload), name, baseline);
      } else if (block.type == BlockType::entries) {
        audit.add(read_entries(block.payload, name, batcher));
      } else {
        throw Malformed();
      }
    }
  } catch (const Malformed&) {
    fail_damaged(name);
  }
  batcher.flush();
  if (key_.size() > 2 * kLargestBlock) {
    key_.resize(0);
    keys_.release();
  }
  return audit;
}

void BlockReader::check_subject(Subject subject, const std::string& name, bool baseline) const {
  if (baseline) {
    subject.query.filters.since = expected_.query.filters.since;
    subject.query.filters.until = expected_.query.filters.until;
  }
  Query found = essence(subject.query);
  const Query wanted = essence(expected_.query);
  // A format that was recognised may be any, as it may differ between the files of one run.
  if (found.reading.format == Format::automatic || wanted.reading.format == Format::automatic) {
    found.reading.format = wanted.reading.format;
  }
  if (found != wanted) {
    fail(name, " was saved with a different query (it differs in ", differences(found, wanted), ')',
         wanted == Query{} ? "; for it to bring its own, name it first" : "");
  }
  if (subject.fields != expected_.fields) {
    fail(name,
         " was saved from inputs with other fields; to merge results of --each, save them with the same -k");
  }
  if (baseline && subject.leaders) {
    fail(name, ": saved leaders lack the other keys, so they cannot be a baseline");
  }
  if (subject.leaders != expected_.leaders ||
      (subject.leaders &&
       (subject.compared != expected_.compared || subject.query.order != expected_.query.order))) {
    fail(name, ": saved leaders merge only with other leaders of the same order");
  }
}

Audit BlockReader::read_trailer(std::string_view payload, const std::string& name) const {
  Trailer trailer = decode_trailer(payload);
  // The version in the opening has no checksum, so it is audited against this one.
  trailer.manifest.checksum_sum += trailer.version;
  if (trailer.version < 3) trailer.totals.kinds = plain_kinds(expected_.query);
  for (KindsMet::Entry& met : trailer.totals.kinds.entries) met.input = name;
  // The total is taken from the entries. In version 1 the first shard states that of all, so what a shard
  // states less what it holds serves as its seal.
  if (!expected_.leaders) trailer.lineage.shards.seal += std::exchange(trailer.totals.counted, 0);
  return {.promised = trailer.manifest, .totals = trailer.totals, .lineage = trailer.lineage};
}

// Returns the group, which may be a time bucket.
std::string_view BlockReader::checked_group(std::string_view key, const std::string& name) {
  if (buckets_) check_bucket(key, name);
  const std::string_view group = has_groups_ ? first_key_field(key) : key.substr(0, kTimeFieldSize);
  if (group.empty()) throw Malformed();
  return key.substr(0, std::max(group.size(), buckets_ ? kTimeFieldSize : 0));
}

// The days of two zones overlap, so their counts can be neither added up nor listed as one series.
void BlockReader::check_bucket(std::string_view key, const std::string& name) {
  if (key.size() < kTimeFieldSize) throw Malformed();
  const int64_t start = time_of_field(key);
  if (buckets_->start(start) != start) {
    fail(name, " was saved in another time zone: here one of its buckets starts at ", format_time(start),
         "; set TZ as it was then");
  }
}

Audit BlockReader::read_entries(std::string_view payload, const std::string& name, Batcher& batcher) {
  // No key is longer than the suffixes before it.
  if (payload.size() + kPadding > key_.size()) key_.resize(payload.size() + kPadding);
  const bool is_holistic = measures_.is_holistic() && !expected_.leaders;
  const char* const end = payload.data() + payload.size();
  const char* next = payload.data();
  const auto number = [&] {
    const uint64_t value = read_varint(next);
    if (next > end) throw Malformed();
    return value;
  };
  // A key that shares this much with the one before it has a group that was checked.
  size_t group_end = has_groups_ || buckets_ ? SIZE_MAX : 0;
  // Only a comparison has keys that did not occur.
  const bool both_sides = expected_.is_split() || (expected_.leaders && expected_.compared);
  const uint64_t least_count = both_sides ? 0 : 1;
  uint64_t counts = 0;
  uint64_t counts_of_pairs = 0;
  uint64_t counts_before = 0;
  size_t size = 0;
  // The start of key_. Short keys are put together here: reading back bytes just stored in parts is slow.
  aggregate::ShortKey start{};
  while (next < end) {
    const uint64_t shared = number();
    const uint64_t suffix_size = number();
    if (shared > size || suffix_size > static_cast<size_t>(end - next)) throw Malformed();
    size = shared + suffix_size;
    batcher.make_room();
    char* const copy = keys_.reserve(size);
    if (size <= aggregate::kShortKey) {
      start = start.up_to(shared, load<aggregate::ShortKey>(next - shared));
      store(copy, start);
    } else {
      store(key_.data(), start);
      copy_padded(key_.data() + shared, {next, suffix_size});
      copy_padded(copy, {key_.data(), size});
      start = load<aggregate::ShortKey>(copy);
    }
    next += suffix_size;
    const std::string_view key = keys_.commit(copy + size);
    const uint64_t count = number();
    counts += count;
    if (count < least_count || (count | counts) >= kCountLimit) throw Malformed();
    const std::string_view real_key = is_holistic ? key_of_pair(key, measures_, both_sides) : key;
    counts_of_pairs += count * static_cast<uint64_t>(real_key.end() != key.end());
    if (shared < group_end) {
      group_end = static_cast<size_t>(checked_group(real_key, name).end() - key.begin());
    }
    uint64_t* const state = batcher.append(key, count);
    for (size_t i = 0; i < layout_.words(); ++i) state[i] = number();
    if (!both_sides) continue;
    const uint64_t before = measures_.count({key, count, state}, aggregate::Side::baseline);
    counts_before += before;
    if ((before | counts_before) >= kCountLimit) throw Malformed();
  }
  const uint64_t counted = expected_.leaders ? 0 : counts - counts_of_pairs;
  return {.counts = counts + counts_before,
          .totals = {.counted = counted},
          .lineage = {.shards = {.seal = -counted}}};
}

}  // namespace tallyho::saved
