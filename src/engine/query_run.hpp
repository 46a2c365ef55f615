// The public functions run() and save(), with a Tuning.
#pragma once

#include "engine/execution_context.hpp"
#include "tallyho/arrow.hpp"

namespace tallyho::engine {

Summary run(const Query& query, const InputList& inputs, RowSink& sink, const Options& options,
            const Tuning& tuning, std::span<const ArrowInput> tables = {});
Summary save(const Query& query, const InputList& inputs, const Destination& destination,
             const Options& options, const Tuning& tuning, std::span<const ArrowInput> tables = {});

}  // namespace tallyho::engine
