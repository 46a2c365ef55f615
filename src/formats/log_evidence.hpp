// What the lines of a head say for each format of logs.
#pragma once

#include <optional>
#include <string_view>

#include "formats/layout.hpp"
#include "formats/line_votes.hpp"
#include "formats/plain/grammar.hpp"

namespace tallyho::formats {

class LogEvidence {
 public:
  LogEvidence(const Request& request, std::string_view lines)
      : request_(request), lines_(lines), votes_(lines) {}

  const LineVotes& votes() const { return votes_; }

  // The format that most records are in, or that the log settles into after its start-up messages. Else
  // Format::automatic.
  Format evident() const;
  // The best guess where none is evident.
  Format likeliest() const;

  // Each takes the evident format.
  bool has_majority(Format format) const;
  bool starts_as_log(Format format) const;

 private:
  const Grammar& grammar() const;

  const Request& request_;
  std::string_view lines_;
  LineVotes votes_;
  mutable std::optional<Grammar> grammar_;  // Learning it takes long enough to show in a small run.
};

}  // namespace tallyho::formats
