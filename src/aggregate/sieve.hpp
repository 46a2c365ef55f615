// Finds the top N of a skewed input that can be read again, without keeping its rare keys.
//
// The keys that a full table turns away are only tallied by hash bucket, so a bucket's tally bounds the count
// of every key in it. The table's own keys are counted exactly, and the frequent ones nearly always arrive in
// time to be among them. If the Nth of them is above every bucket, one pass has proved the answer. Otherwise
// the next pass counts only the keys of the buckets that might matter, and may sieve those in turn.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "aggregate/table.hpp"

namespace tallyho::aggregate {

// One thread's tallies.
class Sketch {
 public:
  static constexpr uint32_t kSaturated = std::numeric_limits<uint32_t>::max();

  Sketch(const Spread& bucket_of, Budget& budget)
      : bucket_of_(bucket_of), tallies_(budget, bucket_of.size() * sizeof(uint32_t)) {}

  void add(uint64_t hash, uint64_t count) { add_to_bucket(bucket_of_(hash), count); }
  void add(const Entries& entries, const Hashes& hashes, Picks picks);
  void add(const Sketch& other);

  bool has_seen(uint64_t hash) const { return tallies()[bucket_of_(hash)] != 0; }
  std::span<uint32_t> tallies() const { return tallies_.as<uint32_t>().first(bucket_of_.size()); }

 private:
  // NOLINTNEXTLINE(readability-make-member-function-const): it changes the tallies.
  void add_to_bucket(size_t bucket, uint64_t count) {
    uint32_t& tally = tallies()[bucket];
    tally = static_cast<uint32_t>(std::min<uint64_t>(tally + count, kSaturated));
  }

  Spread bucket_of_;
  Block tallies_;
};

// The Nth largest of the counts that it is shown.
class NthCount {
 public:
  NthCount(size_t n, Budget& budget) : n_(n), heap_(budget, n * sizeof(uint64_t)) {}

  void offer(uint64_t count);
  void offer(const Entries& entries);
  // 0 until there have been N.
  uint64_t value() const { return heap_.as<uint64_t>()[0]; }

 private:
  size_t n_;
  Block heap_;
};

// What lasts from one pass to the next.
class Sieve {
 public:
  // A thread's table, and the tallies of the keys that it turned away since it stopped taking new ones.
  struct Part {
    Table& table;
    Sketch& sketch;
  };

  // `patience`: how many bytes a thread may keep of the keys that it turns away, before a sketch is worth the
  // risk of another pass.
  Sieve(size_t top, size_t buckets, uint64_t patience, const Hasher& hasher, Budget& budget);

  static size_t working_memory(size_t top, size_t buckets);
  size_t working_memory() const { return working_memory(top_, buckets_); }
  uint64_t patience() const { return patience_; }

  // Whether this pass may leave keys uncounted.
  bool may_sketch() const { return !given_up_ && meshes_.size() < kMostMeshes; }
  // Whether the counts so far, of which `miss_rate` found no room, suggest that a sketch would pay.
  bool looks_skewed(const Table& table, double miss_rate) const {
    return has_leaders(top_, table, miss_rate);
  }
  // The same for a sample, which may show only a few of the leaders: sorted input has each in one place.
  bool sample_looks_skewed(const Table& table, double miss_rate) const {
    return has_leaders((top_ + 7) / 8, table, miss_rate);
  }
  // For when a sample has shown that it would, whatever the first keys suggest.
  void expect_skew() { expects_skew_ = true; }
  bool expects_skew() const { return expects_skew_; }
  Sketch make_sketch() const { return {bucket_spread(), budget_}; }

  // Whether earlier passes rule out any keys, and if so, the others among these.
  bool has_meshes() const { return !meshes_.empty(); }
  Picks survivors(std::span<const uint64_t> hashes, std::span<uint16_t, kBatchSize> indexes) const;

  // Ends a pass that used sketches: sends the frequent keys whose counts are exact. Returns whether they hold
  // the top N; if not, the next pass is prepared.
  bool conclude(std::span<const Part> parts, EntrySink& sink);
  // The same for a pass that counted every surviving key.
  bool conclude(uint64_t nth_count);
  NthCount make_nth_count() const { return {top_, budget_}; }

 private:
  static constexpr size_t kMostMeshes = 3;

  struct Mesh {
    Spread bucket_of;
    std::vector<bool> open;
  };

  Spread bucket_spread() const {
    return {Spread::Kind::buckets, static_cast<unsigned>(meshes_.size()), buckets_};
  }
  bool has_leaders(size_t leaders, const Table& table, double miss_rate) const;
  void give_up();
  void send_exact_leaders(const Table& table, std::span<const Part> parts, Sketch& inexact,
                          EntrySink& sink) const;

  size_t top_;
  size_t buckets_;
  uint64_t patience_;
  Hasher hasher_;
  Budget& budget_;
  std::vector<Mesh> meshes_;
  uint64_t ruled_out_below_ = 0;  // Every key that a mesh stops is rarer than this.
  bool expects_skew_ = false;
  bool given_up_ = false;
};

}  // namespace tallyho::aggregate
