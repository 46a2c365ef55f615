#pragma once

#include <string>
#include <string_view>

#include "base/lines.hpp"
#include "select/report.hpp"

namespace tallyho::select {

// The earliest problems of one chunk. Work goes column by column, so they are not met in order. A problem
// is placed by a view of the chunk's text, such as its record.
class Problems {
 public:
  Problems(std::string_view chunk_text, bool strict) : text_(chunk_text), strict_(strict) {}

  // The run goes on, unless it is strict. `reason` is called only if its result is wanted.
  void note(std::string_view place, const auto& reason) { (strict_ ? fatal_ : first_).offer(place, reason); }

  void stop(std::string_view place, const std::string& reason) {
    fatal_.offer(place, [&] { return reason; });
  }

  bool stopped() const { return fatal_.place != nullptr; }

  void report_to(ChunkReport& report) const {
    report.problem = locate(first_);
    report.fatal = locate(fatal_);
  }

 private:
  struct Earliest {
    void offer(std::string_view at, const auto& describe) {
      if (place != nullptr && place <= at.data()) return;
      place = at.data();
      reason = describe();
    }

    const char* place = nullptr;
    std::string reason;
  };

  std::optional<Problem> locate(const Earliest& earliest) const {
    if (earliest.place == nullptr) return std::nullopt;
    return Problem{count_line_breaks({text_.data(), earliest.place}), earliest.reason};
  }

  std::string_view text_;
  bool strict_;
  Earliest first_;
  Earliest fatal_;
};

}  // namespace tallyho::select
