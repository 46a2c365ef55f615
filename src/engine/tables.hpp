#pragma once

#include <span>
#include <vector>

#include "arrow/stream.hpp"
#include "engine/memory_plan.hpp"
#include "engine/scan.hpp"

namespace tallyho::engine {

// The Arrow streams among a run's inputs. Like pipes, they can be read only once.
class Tables {
 public:
  explicit Tables(std::span<const ArrowInput> inputs) : streams_(inputs.begin(), inputs.end()) {}

  size_t size() const { return streams_.size(); }
  bool has_baseline() const;

  // The query as it applies to tables alone, whose whole records are their columns.
  Query adapt(const Query& query) const;

  void read(Scan& scan, const CompiledQuery& query, const MemoryPlan& plan, ExecutionContext& context);

 private:
  std::vector<arrow::Stream> streams_;
};

}  // namespace tallyho::engine
