#include "tallyho/follow.hpp"

#include "base/fail.hpp"

tallyho::Summary tallyho::follow(const Query& /*query*/, std::span<const Input> /*inputs*/, RowSink& /*sink*/,
                                 const Following& /*following*/, const Options& /*options*/) {
  fail_usage("--follow is not built yet");
}
