#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "batch/key_batch.hpp"
#include "formats/record_scanner.hpp"
#include "select/key_writer.hpp"
#include "select/match_expander.hpp"
#include "select/report.hpp"
#include "select/step.hpp"
#include "select/word_writer.hpp"

namespace tallyho::select {

// One thread's way from a chunk to batches of keys and values:
//
//   RecordScanner -> ColumnBatch -> Steps -> WordWriter, if keys are split -> KeyWriter -> KeySink
class Pipeline {
 public:
  Pipeline(const Projection& projection, Budget& budget);

  // The name and layout are those of `chunk.input`. They need not outlive the input's last chunk.
  ChunkReport process(const input::Chunk& chunk, std::string_view name, const formats::Layout& layout,
                      bool baseline, KeySink& sink, const LateKinds::Turn* turn = nullptr);

 private:
  void process_batch(BatchScope& scope);
  void process_rows(BatchScope& scope);
  void write_keys();
  void process_words(const input::Chunk& chunk, ChunkReport& report);

  const Projection& projection_;
  Charge charge_;
  text::Matcher matcher_;
  formats::RecordScanner scanner_;
  ColumnBatch batch_;
  ValueColumns values_;
  std::unique_ptr<Step> line_step_;  // It needs no fields, so it comes before parsing.
  std::optional<MatchExpander> matches_;
  std::vector<std::unique_ptr<Step>> steps_;
  KeyWriter keys_;
  std::optional<WordWriter> words_;
  std::vector<const Column*> key_columns_;
  Arena places_;  // Of the fields of --each.
  bool has_kept_rows_ = false;
};

}  // namespace tallyho::select
