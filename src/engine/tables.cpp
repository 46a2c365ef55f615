#include "engine/tables.hpp"

#include <algorithm>

#include "arrow/layout.hpp"
#include "arrow/reader.hpp"
#include "base/fail.hpp"

namespace tallyho::engine {
namespace {

// Beyond the numbers of all files.
constexpr size_t kFirstTableNumber = SIZE_MAX / 2;

arrow::Binding bind_table(const CompiledQuery& query, const arrow::Stream& stream) try {
  if (query.subject.leaders) fail("saved leaders merge only with other leaders");
  if (stream.input().baseline && query.subject.is_split()) fail_usage("choose one of --vs and --vs-before");
  return {query.projection, stream.table()};
} catch (const Error& error) {
  throw Error(error.kind(), concat(stream.input().name, ": ", error.what()));
}

}  // namespace

bool Tables::has_baseline() const {
  return std::ranges::any_of(streams_, [](const arrow::Stream& stream) { return stream.input().baseline; });
}

Query Tables::adapt(const Query& query) const {
  return streams_.empty() ? query : arrow::with_columns_as_key(query, streams_[0].table());
}

void Tables::read(Scan& scan, const CompiledQuery& query, const MemoryPlan& plan, ExecutionContext& context) {
  for (size_t number = kFirstTableNumber; arrow::Stream& stream : streams_) {
    const arrow::Binding binding = bind_table(query, stream);
    const ArrowInput& input = stream.input();
    scan.open({.index = number, .number = number, .name = input.name, .baseline = input.baseline},
              arrow::make_layout(query.projection, binding, stream, context.budget()));
    arrow::Reader reader(stream, {number++, plan.threads, plan.reading.chunk_size, binding.reads_lines},
                         context.budget(), context.monitor());
    scan.consume_all(context.monitor(), [&](const auto& consume) { reader.work(consume); });
  }
}

}  // namespace tallyho::engine
