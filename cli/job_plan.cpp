#include "job_plan.hpp"

#include <algorithm>
#include <chrono>

#include "flags.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

bool is_among(std::string_view name, std::string_view names) {
  return std::ranges::count(words_of(names), name) != 0;
}

void check_spreadable(const Command& command) {
  for (const Command::Given& given : command.given) {
    if (is_among(given.name, "overview follow range name optional shards part leaders")) {
      refuse(given.arguments[0] + " cannot be given to a job on many machines");
    }
  }
  const Query& query = command.query;
  if (query.each && query.keys.empty() && !query.regex && !query.like) {
    refuse("--each needs -k in a job on many machines, since each machine sees only some of the fields");
  }
  if (std::ranges::count(command.inputs, "-", &Input::path) != 0) {
    refuse("a job on many machines cannot read standard input; name files, folders or URLs");
  }
}

// Runs the command on nothing, so that a mistake in it is told before any machine starts.
void rehearse(const Command& command) {
  Query query;
  if (!takes_saved_query(command.query)) query = command.query;
  const Input nothing{"/dev/null", std::ranges::any_of(command.inputs, &Input::baseline)};
  save(query, {nothing}, {.path = "/dev/null", .leaders = command.destination.path.empty()});
}

}  // namespace

std::string describe_job(const Command& command) {
  std::string facts;
  const auto tell = [&](const char* name, const std::string& value) { facts += name + ('=' + value) + '\0'; };
  if (command.document != nullptr) {
    tell("document", command.document());
    return facts;
  }
  check_spreadable(command);
  rehearse(command);

  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  tell("option", "--started=" + std::to_string(now.count()));
  for (const Command::Given& given : command.given) {
    if (is_among(given.name, "vs save stats")) continue;
    for (const std::string& argument : given.arguments) tell("option", argument);
  }
  for (const Input& input : command.inputs) tell(input.baseline ? "baseline" : "input", input.path);
  if (!command.destination.path.empty()) tell("save", command.destination.path);
  if (command.query.order.top == Order::kAll) tell("trait", "all");
  if (command.list_fields) tell("trait", "fields");
  if (command.stats) tell("trait", "stats");
  if (takes_saved_query(command.query)) tell("trait", "takes-saved-query");
  return facts;
}

}  // namespace tallyho::cli
