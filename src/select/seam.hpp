#pragma once

#include <memory>

#include "memory/budget.hpp"
#include "select/report.hpp"
#include "select/selected.hpp"
#include "select/selection.hpp"

namespace tallyho::select {

// Emits the n-grams that span the chunks of one input. It takes no memory until it meets a word.
class Seam {
 public:
  Seam(const Selection& selection, Budget& budget);
  ~Seam();

  // Call it for each chunk, in order.
  void join(const Edges& edges, bool baseline, SelectedSink& sink);

 private:
  struct State;

  const Recipe& recipe_;
  Budget& budget_;
  std::unique_ptr<State> state_;
};

}  // namespace tallyho::select
