#include <algorithm>

#include "aggregate/pairs.hpp"
#include "base/fail.hpp"
#include "engine/job.hpp"
#include "input/decode.hpp"
#include "os/replacement.hpp"
#include "saved/writer.hpp"

namespace tallyho::engine {
namespace {

constexpr unsigned kMostShards = 1 << 16;
constexpr size_t kShardPrefix = 2;

// Puts the number of a key's shard in front of it, so that sorting brings each shard together.
class ShardMarker final : public EntrySink {
 public:
  ShardMarker(unsigned shards, const aggregate::Measures& measures, EntrySink& sink, Budget& budget)
      : shards_(shards), measures_(measures), sink_(sink), keys_(budget) {}

  void add(const Entries& entries) override {
    if (shards_ == 0) return sink_.add(entries);
    aggregate::Batcher batcher(sink_, measures_.layout().words(), &keys_);
    for (size_t i = 0; i < entries.size(); ++i) {
      aggregate::Entry entry = entries[i];
      const std::string_view key =
          measures_.has_pairs() ? aggregate::PairKey::split(entry.key).key : entry.key;
      batcher.make_room();
      char* const marked = keys_.reserve(kShardPrefix + entry.key.size());
      store(marked, __builtin_bswap16(static_cast<uint16_t>(aggregate::fixed_hash(key) % shards_)));
      entry.key = keys_.commit(copy_padded(marked + kShardPrefix, entry.key));
      batcher.append(entry);
    }
    batcher.flush();
  }

 private:
  unsigned shards_;
  const aggregate::Measures& measures_;
  EntrySink& sink_;
  Arena keys_;
};

// Writes entries in order to the destination's file, or to those of its shards, one after another.
class Files final : public EntrySink {
 public:
  Files(const Destination& destination, saved::Subject subject, size_t state_words, Budget& budget)
      : destination_(destination), subject_(std::move(subject)), state_words_(state_words), budget_(budget) {
    subject_.leaders = destination.leaders;
    open();  // At once, so that a wrong path is told before the counting.
  }

  // The first file gets the totals.
  void begin(select::Totals totals) {
    totals_ = std::move(totals);
    // A whole result was judged when it was saved, and its bytes should not depend on the inputs' names.
    if (!destination_.part) {
      totals_ = {totals_.records, totals_.skipped, totals_.passed_over, totals_.counted, totals_.fields_seen};
    }
    writer_.emplace(file_->file(), subject_, state_words_, budget_);
  }

  void add(const Entries& entries) override {
    for (size_t i = 0; i < entries.size(); ++i) {
      aggregate::Entry entry = entries[i];
      if (destination_.shards != 0) {
        move_to(__builtin_bswap16(load<uint16_t>(entry.key.data())));
        entry.key.remove_prefix(kShardPrefix);
      }
      writer_->add(entry);
    }
  }

  void finish() {
    move_to(std::max(destination_.shards, 1U) - 1);
    close();
  }

 private:
  void open() {
    file_.emplace(budget_.system(),
                  destination_.shards == 0 ? destination_.path : concat(destination_.path, '.', shard_));
  }

  void close() {
    writer_->finish(totals_);
    writer_.reset();
    // A part can be made again, and a task may write thousands.
    if (!destination_.part) file_->sync();
    file_->commit();
  }

  void move_to(unsigned shard) {
    while (shard_ < shard) {
      close();
      ++shard_;
      open();
      begin({.fields_seen = totals_.fields_seen});
    }
  }

  const Destination& destination_;
  saved::Subject subject_;
  size_t state_words_;
  Budget& budget_;
  select::Totals totals_;
  unsigned shard_ = 0;
  std::optional<os::Replacement> file_;
  std::optional<saved::Writer> writer_;
};

Job::Scope scope_of(std::span<const Input> inputs, const Destination& destination) {
  if (destination.shards > kMostShards) fail_usage("there can be at most ", kMostShards, " shards");
  if (destination.shards != 0 && (destination.leaders || destination.path == "-")) {
    fail_usage("shards hold whole results, and need a path to number");
  }
  if (!destination.leaders && !destination.part && std::ranges::any_of(inputs, &Input::baseline)) {
    fail_usage("a comparison cannot be saved; save each side, and give one to --vs");
  }
  if (!destination.part) return Job::Scope::whole;
  return destination.leaders ? Job::Scope::compared_part : Job::Scope::part;
}

// A saved result may be merged into itself, but a log would be lost.
void protect_text(std::span<const Input> inputs, const Destination& destination, os::System& system) {
  struct stat target {};
  if (destination.shards != 0 || destination.path == "-" || stat(destination.path.c_str(), &target) != 0) {
    return;
  }
  const auto is_target = [&](const Input& input) {
    struct stat source {};
    return stat(input.path.c_str(), &source) == 0 && source.st_dev == target.st_dev &&
           source.st_ino == target.st_ino;
  };
  if (target.st_size == 0 || std::ranges::none_of(inputs, is_target)) return;
  std::array<char, input::kSavedMagic.size()> head{};
  const size_t size = os::File::open(system, destination.path).read_at(head, 0);
  if (std::string_view(head.data(), size) != input::kSavedMagic) {
    fail_usage("--save would replace the input ", destination.path, "; name another file");
  }
}

void save_leaders(Job& job, Files& files) {
  const std::unique_ptr<rank::Ranker> ranker = job.rank();
  files.begin(job.totals());
  ranker->drain(files);
}

void save_all(Job& job, unsigned shards, Files& files) {
  const aggregate::Measures& measures = job.task().measures;
  spill::Workspace& workspace = job.session().workspace();
  std::unique_ptr<Aggregator> counts = job.count_all();
  job.summary().strategy = "sort";
  // A histogram stays in one shard: printed alone, a part of it would show the others' buckets as 0.
  if (shards != 0 && job.task().ordering.header().timed && !job.task().selection.has_key()) shards = 1;
  if (!counts->is_ordered() || shards != 0) {
    counts = sorted(std::move(counts), measures.layout(), workspace, job.summary(),
                    [&](EntrySink* sink) { return ShardMarker(shards, measures, *sink, workspace.budget); });
  }
  counts->close([](size_t /*memory*/) { return true; });
  files.begin(job.totals());
  counts->drain(std::array<EntrySink*, 1>{&files});
}

}  // namespace

Summary save(const Query& query, std::span<const Input> inputs, const Destination& destination,
             const Options& options, const Tuning& tuning) {
  Job job(query, inputs, options, tuning, scope_of(inputs, destination));
  const aggregate::Measures& measures = job.task().measures;
  protect_text(inputs, destination, job.session().budget().system());
  Files files(destination, job.task().subject,
              (destination.leaders ? measures.final_layout() : measures.layout()).words(),
              job.session().budget());
  destination.leaders ? save_leaders(job, files) : save_all(job, destination.shards, files);
  files.finish();
  return job.session().summary(job.summary());
}

}  // namespace tallyho::engine

bool tallyho::takes_saved_query(const Query& query) { return saved::essence(query) == Query{}; }

tallyho::Summary tallyho::save(const Query& query, std::span<const Input> inputs,
                               const Destination& destination, const Options& options) {
  return engine::save(query, inputs, destination, options, {});
}
