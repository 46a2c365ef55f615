#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/compiled_query.hpp"
#include "holistic/holistic.hpp"
#include "input/framer.hpp"
#include "saved/reader.hpp"
#include "select/ngram_stitcher.hpp"
#include "select/pipeline.hpp"
#include "tallyho/run.hpp"

namespace tallyho::engine {

// One pass from chunks to entries. Chunks are consumed in any order and at once; what depends on their order
// (line numbers, which problem was the first, n-grams that span them) is settled afterwards, input by input.
class Scan {
 public:
  // There is a thread for each sink. An input's number is its index, plus any multiple of the number of
  // inputs, which tells apart the files that one followed name stands for.
  Scan(const CompiledQuery& query, const InputList& inputs, Sinks sinks, Budget& budget,
       holistic::Packing packing = holistic::Packing::pairs);

  // The memory that each thread needs. It builds the stages of one on a trial budget, where they declare it.
  static Need thread_need(const CompiledQuery& query, bool reads_saved_results);

  // Thread-safe, as is consume().
  input::Recognizer recognizer(size_t input);
  void consume(size_t thread, const input::Frame& frame);

  // Counts nothing of a frame but its lines.
  void pass_over(const input::Frame& frame);

  // The totals of the inputs that have ended.
  const Totals& totals() const { return totals_; }
  // The totals of all inputs since the last call. Frees the scratch memory, so no frame may be in use.
  Totals take_news();
  // The shards that all inputs were made of. Not while frames are consumed.
  saved::Lineage lineage() const;

 private:
  // What a thread needs. It is made when first used, and again after it has freed its scratch memory.
  struct Worker {
    Worker(const CompiledQuery& query, holistic::Packing packing, EntrySink& sink, Budget& budget)
        : pipeline(query.projection, budget),
          encoder(holistic::make_encoder(query.measures, packing, sink, budget)) {}

    select::Pipeline pipeline;
    std::unique_ptr<aggregate::EntryEncoder> encoder;
    std::optional<saved::BlockReader> saved_reader;
  };

  struct ChunkResult {
    select::ChunkReport report;
    saved::Audit audit;
    bool last = false;
  };

  struct InputState {
    std::string name;
    std::unique_ptr<formats::Layout> layout;  // Null for a saved result.
    std::optional<select::NgramStitcher> stitcher;
    LateKinds late_kinds;

    std::mutex mutex;  // Guards the rest.
    std::map<uint64_t, ChunkResult> waiting;
    uint64_t chunks_settled = 0;
    uint64_t lines = 0;
    saved::Audit audit;  // Only a saved result has more than totals.
  };

  Input source(size_t input) const { return inputs_[input % inputs_.size()]; }
  bool is_baseline(size_t input) const { return inputs_.is_baseline(input % inputs_.size()); }
  std::optional<input::Framing> recognize(size_t input, std::string_view head, input::HeadEnd end);
  ChunkResult process(size_t thread, InputState& state, const input::Frame& frame);
  void settle(size_t thread, InputState& state, const input::Frame& frame, ChunkResult result);
  Worker& worker(size_t thread);
  void close_input(size_t input);
  bool starts_in_mid_file(size_t input) const;
  std::string place(size_t input, const InputState& state, const Problem& problem) const;

  const CompiledQuery& query_;
  const InputList& inputs_;
  Budget& budget_;
  const std::vector<EntrySink*> sinks_;
  holistic::Packing packing_;
  std::vector<std::unique_ptr<Worker>> workers_;

  std::mutex mutex_;  // Guards the rest.
  std::map<size_t, InputState> open_inputs_;
  Totals totals_;
  size_t input_of_first_problem_ = SIZE_MAX;
  uint64_t saved_counts_ = 0;
  saved::Lineage lineage_;
};

}  // namespace tallyho::engine
