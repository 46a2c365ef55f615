#include "engine/task.hpp"

#include "base/fail.hpp"
#include "formats/recognize.hpp"
#include "input/decode.hpp"
#include "select/report.hpp"

namespace tallyho::engine {
namespace {

std::string several(uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string first_place(const select::Totals& totals) {
  return totals.first_problem.empty() ? "" : concat("; first at ", totals.first_problem);
}

}  // namespace

Task::Task(saved::Subject task_subject)
    : subject(std::move(task_subject)),
      selection(subject.query),
      measures(subject.query.measures, subject.compared),
      ordering(subject.query, measures, selection.key_names(), selection.has_key()) {
  formats::check_request(selection.request());
  input::check_encoding(subject.query.reading.encoding);
}

std::vector<std::string> Task::judge(const select::Totals& totals) const {
  const bool any_parsed = (totals.fields_seen & select::kRecordSeen) != 0;
  if (any_parsed) selection.check_fields_seen(totals.fields_seen, totals.names);
  if (totals.skipped != 0 && (!any_parsed || totals.skipped == totals.records)) {
    fail("no record could be read, of ", totals.skipped, first_place(totals));
  }
  std::vector<std::string> notes = totals.notes;
  if (std::string losses = losses_of(totals); !losses.empty()) notes.push_back(std::move(losses));
  return notes;
}

std::string losses_of(const select::Totals& totals) {
  std::string losses;
  if (totals.skipped != 0) losses = concat("skipped ", several(totals.skipped, "record"));
  if (totals.passed_over != 0) {
    losses += concat(losses.empty() ? "" : " and ", "passed over ", several(totals.passed_over, "value"));
  }
  return losses.empty() ? losses : losses + first_place(totals);
}

}  // namespace tallyho::engine
