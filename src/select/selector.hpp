#pragma once

#include <memory>

#include "formats/layout.hpp"
#include "input/chunk.hpp"
#include "memory/budget.hpp"
#include "select/report.hpp"
#include "select/selected.hpp"
#include "select/selection.hpp"

namespace tallyho::select {

// Turns chunks into batches of keys and values. Each thread has its own.
class Selector {
 public:
  static size_t footprint(const Recipe& recipe, size_t chunk_size);

  Selector(const Selection& selection, Budget& budget);
  ~Selector();

  // The layout is that of `chunk.input`. It need not outlive the input's last chunk.
  ChunkReport process(const input::Chunk& chunk, const formats::Layout& layout, bool baseline,
                      SelectedSink& sink);

  // Frees the scratch memory that an unusually long chunk took.
  void trim();

 private:
  class Pipeline;

  const Recipe& recipe_;
  Budget& budget_;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace tallyho::select
