#include "saved/files.hpp"

#include <algorithm>

#include "aggregate/hasher.hpp"
#include "base/fail.hpp"
#include "holistic/pairs.hpp"
#include "input/decode.hpp"
#include "saved/shards.hpp"

namespace tallyho::saved {
namespace {

unsigned file_count(const Destination& destination) { return std::max(destination.shards, 1U); }

std::string path_of(const Destination& destination, size_t shard) {
  return destination.shards == 0 ? destination.path : concat(destination.path, '.', shard);
}

// A saved result may be merged into itself, but a log would be lost.
void protect_text(const std::string& path, const InputList& inputs, os::System& system) {
  const std::optional<os::FileStatus> target = path == "-" ? std::nullopt : os::status_of(path);
  if (!target || target->size == 0) return;
  const auto is_target = [&](const Input& input) {
    const std::optional<os::FileStatus> source = os::status_of(input.path);
    return source && os::is_same_file(*source, *target);
  };
  if (std::ranges::none_of(inputs, is_target)) return;
  std::array<char, input::kSavedMagic.size()> head{};
  const size_t size = os::File::open(system, path).read_at(head, 0);
  if (std::string_view(head.data(), size) != input::kSavedMagic) {
    fail_usage("--save would replace the input ", path, "; name another file");
  }
}

}  // namespace

void check_destination(const Destination& destination, const InputList& inputs, bool compared,
                       os::System& system) {
  if (destination.shards > kMostShards) fail_usage("there can be at most ", kMostShards, " shards");
  if (destination.shards != 0 && (destination.leaders || os::WriteTarget::of(destination.path).kind ==
                                                             os::WriteTarget::Kind::descriptor)) {
    fail_usage("shards hold whole results, and need a path to number");
  }
  if (!destination.leaders && !destination.part && compared) {
    fail_usage("a comparison cannot be saved; save each side, and give one to --vs");
  }
  for (unsigned shard = 0; shard < file_count(destination); ++shard) {
    const std::string path = path_of(destination, shard);
    protect_text(path, inputs, system);
    os::check_writable(path);
  }
}

Files::Files(const Destination& destination, Subject subject, const aggregate::Measures& measures,
             Budget& budget)
    : destination_(destination),
      subject_(std::move(subject)),
      measures_(measures),
      budget_(budget),
      files_(budget.system(), [&destination](size_t shard) { return path_of(destination, shard); }) {
  subject_.leaders = destination.leaders;
}

void Files::begin(Totals totals, const Lineage& lineage) {
  totals_ = std::move(totals);
  totals_.kinds = totals_.kinds.sorted();
  // A whole result's warnings were given when it was saved. They are dropped, so that its bytes do not depend
  // on the inputs' names.
  if (!destination_.part) totals_.drop_texts();
  lineage_ = lineage.unsettled();
  if (destination_.shards != 0) {
    totals_.counted = 0;
    lineage_.earlier.add(std::exchange(lineage_.shards, {}));
    lineage_ = lineage_.unsettled();
  }
  open();
}

void Files::add(const Entries& entries) {
  for (size_t i = 0; i < entries.size(); ++i) {
    Entry entry = entries[i];
    if (destination_.shards != 0) {
      move_to(take_shard_mark(entry.key));
      if (!measures_.is_holistic() || !holistic::PairKey::split(entry.key).is_pair()) {
        totals_.counted += entry.count;
      }
    }
    writer_->add(entry);
  }
}

void Files::finish() {
  move_to(file_count(destination_) - 1);
  close();
  files_.commit();
}

void Files::open() {
  const StateLayout& layout = destination_.leaders ? measures_.final_layout() : measures_.layout();
  writer_.emplace(files_.file(), subject_, layout.words(), budget_);
}

void Files::close() {
  if (destination_.shards != 0) lineage_.shards = ShardSet::of({destination_.shards, shard_}, next_seal());
  writer_->finish(totals_, lineage_);
  writer_.reset();
  // Parts are not synced: one can be made again, and a task may write thousands.
  if (!destination_.part) files_.sync();
  files_.finish_file();
}

// A seal depends only on what was counted, so shards from two attempts at one task belong together.
uint64_t Files::next_seal() {
  if (shard_ + 1 == destination_.shards) return -seals_;
  const uint64_t seal = aggregate::fixed_hash(concat(shard_, ' ', totals_.records, ' ', writer_->digest()));
  seals_ += seal;
  return seal;
}

void Files::move_to(unsigned shard) {
  while (shard_ < shard) {
    close();
    ++shard_;
    totals_ = {.fields_seen = totals_.fields_seen, .kinds = totals_.kinds};
    lineage_ = {};
    open();
  }
}

}  // namespace tallyho::saved
