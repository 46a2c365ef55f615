// The command: flags become a Query, the library answers it, and the answer is written out.
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <new>
#include <utility>

#include "command.hpp"
#include "console.hpp"
#include "job_plan.hpp"
#include "live_view.hpp"
#include "progress_line.hpp"
#include "tallyho/follow.hpp"
#include "tallyho/overview.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

// By default each thread gets a heap of its own, and each grows 128 KiB at a time: too much for -m 1M.
void keep_heap_small() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 10);
}

Printing printing_for(const Command& command) {
  Printing printing{.terminal = output_terminal()};
  printing.form = command.form.value_or(printing.terminal || command.overview ? Form::table : Form::tsv);
  // Where no budget was set there is room to see a long histogram whole, and so to scale its bars well.
  if (printing.terminal && command.options.memory == 0) {
    printing.lookahead = std::clamp(available_memory() / 256, printing.lookahead, size_t{4} << 20);
  }
  return printing;
}

void show_fields(const Command& command) {
  const auto is_named = [&](const FieldList& list) {
    const Input input = command.inputs[0];
    return list.file == input.name || list.file == input.path || list.file == "standard input";
  };
  bool first = true;
  const auto show = [&](const FieldList& list) {
    if (!std::exchange(first, false)) write_output("\n");
    if (command.inputs.size() > 1 || !is_named(list)) write_output("file: " + printable(list.file) + '\n');
    print_fields(list, {.terminal = output_terminal()}, write_output);
  };
  for (const std::string& note : list_all_fields(command.query, command.inputs, show, command.options)) {
    report(note);
  }
}

Summary show_live(const Command& command) {
  LiveView view(printing_for(command));
  Following following{.window = command.window, .on_note = [&](const std::string& note) { view.note(note); }};
  if (command.interval) following.interval = *command.interval;
  return follow(command.query, command.inputs, view, following, command.options);
}

Summary count(const Command& command) {
  if (command.follow) return show_live(command);
  ProgressLine progress;
  const Options options = progress.attach(command.options);
  if (!command.destination.path.empty()) {
    return save(command.query, command.inputs, command.destination, options);
  }
  const auto write = [&](std::string_view text) {
    progress.finish();
    write_output(text);
  };
  if (command.overview) {
    const Overview page = overview(command.query, command.inputs, options);
    print_overview(page, printing_for(command), write);
    return page.summary;
  }
  return run(command.query, command.inputs, *make_printer(printing_for(command), write), options);
}

void show_stats(const Summary& summary, std::chrono::steady_clock::duration elapsed) {
  std::string text;
  const auto add = [&](const char* name, const std::string& value) { text += name + (": " + value) + '\n'; };
  add("records", std::to_string(summary.records));
  add("skipped", std::to_string(summary.skipped));
  if (summary.distinct) add("distinct", std::to_string(*summary.distinct));
  add("strategy", summary.strategy);
  add("passes", std::to_string(summary.passes));
  add("spilled_bytes", std::to_string(summary.spilled_bytes));
  add("peak_memory", std::to_string(summary.peak_memory));
  add("seconds", std::to_string(std::chrono::duration<double>(elapsed).count()));
  write_diagnostic(text);
}

void execute(const Command& command) {
  if (command.plan) return write_output(describe_job(command));
  if (command.document != nullptr) return write_output(command.document());
  if (command.implied_stdin && screen_of(STDIN_FILENO)) {
    refuse("no input: name a file or pipe one in (- reads the terminal); tallyho -h shows examples");
  }
  if (command.destination.path == "-" && screen_of(STDOUT_FILENO)) {
    refuse("--save: a saved result is not for a terminal; name a file, or redirect standard output");
  }
  if (command.list_fields) return show_fields(command);
  const auto start = std::chrono::steady_clock::now();
  const Summary summary = count(command);
  for (const std::string& note : summary.notes) report(note);
  if (command.stats) show_stats(summary, std::chrono::steady_clock::now() - start);
}

int exit_status(std::span<char*> arguments) try {
  keep_heap_small();
  handle_signals();
  execute(parse_command(arguments));
  close_output();
  return 0;
} catch (const Error& error) {
  report(error.what());
  return error.kind() == Error::Kind::usage ? kWrongUsage : kFailed;
} catch (const std::bad_alloc&) {
  write_diagnostic("tallyho: out of memory\n");
  return kFailed;
} catch (const std::exception& error) {
  report(error.what());
  return kFailed;
}

}  // namespace
}  // namespace tallyho::cli

int main(int count, char** arguments) {
  return tallyho::cli::exit_status({arguments, static_cast<size_t>(count)});
}
