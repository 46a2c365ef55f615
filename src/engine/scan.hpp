#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/compiled_query.hpp"
#include "engine/workers.hpp"
#include "holistic/holistic.hpp"
#include "input/framer.hpp"
#include "input/origin.hpp"
#include "saved/reader.hpp"
#include "select/ngram_stitcher.hpp"
#include "select/pipeline.hpp"
#include "tallyho/run.hpp"

namespace tallyho::engine {

// One pass from chunks to entries. Chunks are consumed in any order and at once; what depends on their order
// (line numbers, which problem was the first, n-grams that span them) is settled afterwards, input by input.
class Scan {
 public:
  // There is a thread for each sink.
  Scan(const CompiledQuery& query, Sinks sinks, Budget& budget,
       holistic::Packing packing = holistic::Packing::pairs);

  // The memory that each thread needs. It builds the stages of one on a trial budget, where they declare it.
  static Need thread_need(const CompiledQuery& query, bool reads_saved_results);

  // Thread-safe, as is consume(). The recognizer throws Unsuitable for an optional input that lacks a field.
  input::Recognizer recognizer(input::Origin origin);
  void consume(size_t thread, const input::Frame& frame);

  // For inputs that go on: a time without a year goes by the clock, and not by its file's last change.
  void expect_growth() { inputs_grow_ = true; }

  // In place of a recognizer, for an input whose layout is known.
  void open(const input::Origin& origin, std::unique_ptr<formats::Layout> layout);

  // Calls `work` on a thread for each sink, with a function that consumes a frame.
  void consume_all(Monitor& monitor, const auto& work) {
    run_workers(budget_.system(), monitor, sinks_.size(),
                [&](size_t thread) { work([&](const input::Frame& frame) { consume(thread, frame); }); });
  }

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
    input::Origin origin;
    std::unique_ptr<formats::Layout> layout;  // Null for a saved result.
    std::optional<select::NgramStitcher> stitcher;
    LateKinds late_kinds;

    std::mutex mutex;  // Guards the rest.
    std::map<uint64_t, ChunkResult> waiting;
    uint64_t chunks_settled = 0;
    uint64_t lines = 0;
    saved::Audit audit;  // Only a saved result has more than totals.
  };

  std::optional<input::Framing> recognize(const input::Origin& origin, std::string_view head,
                                          input::HeadEnd end);
  std::unique_ptr<formats::Layout> find_layout(const input::Origin& origin, const formats::Head& head);
  void note_mixture(bool is_saved);
  ChunkResult process(size_t thread, InputState& state, const input::Frame& frame);
  void settle(size_t thread, InputState& state, const input::Frame& frame, ChunkResult result);
  Worker& worker(size_t thread);
  void close_input(size_t input);
  static std::string place(const InputState& state, const Problem& problem);

  const CompiledQuery& query_;
  Budget& budget_;
  const std::vector<EntrySink*> sinks_;
  holistic::Packing packing_;
  bool inputs_grow_ = false;
  std::vector<std::unique_ptr<Worker>> workers_;

  std::mutex mutex_;  // Guards the rest.
  std::map<size_t, InputState> open_inputs_;
  Totals totals_;
  std::pair<size_t, size_t> input_of_first_problem_{SIZE_MAX, 0};  // As Origin::order().
  uint64_t saved_counts_ = 0;
  bool has_found_text_ = false;  // In folders and archives.
  bool has_found_saved_ = false;
  saved::Lineage lineage_;
};

}  // namespace tallyho::engine
