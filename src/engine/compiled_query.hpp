#pragma once

#include "formats/recognize.hpp"
#include "input/decode.hpp"
#include "rank/ordering.hpp"
#include "saved/format.hpp"
#include "select/projection.hpp"

namespace tallyho::engine {

// A query, compiled for every stage. Immutable.
struct CompiledQuery {
  // Throws a usage error for a query that is wrong whatever the input.
  explicit CompiledQuery(saved::Subject its_subject) : subject(std::move(its_subject)) {
    formats::check_request(projection.request);
    input::check_encoding(subject.query.reading.encoding);
  }

  const saved::Subject subject;
  const select::Projection projection{subject.query, subject.fields};
  const aggregate::Measures measures{subject.query.measures, subject.compared || subject.is_split()};
  const rank::Ordering ordering{subject.query, measures, projection.key_names, projection.has_key(),
                                projection.each_names};
};

}  // namespace tallyho::engine
