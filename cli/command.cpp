#include "command.hpp"

#include <getopt.h>

#include <algorithm>
#include <utility>

#include "documents.hpp"
#include "flags.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

// What getopt_long returns for an operand, and for the long form of the first flag.
constexpr int kOperand = 1;
constexpr int kFirstLongCode = 256;

constexpr uint64_t kOverviewRows = 5;

// The table of flags as getopt_long takes it.
struct Syntax {
  std::string letters = "-:";  // Operands come in order, and a missing value is told from an unknown flag.
  std::vector<option> names;

  Syntax() {
    for (const Flag& flag : flags()) {
      const int code = kFirstLongCode + static_cast<int>(names.size());
      names.push_back({flag.name, flag.value.empty() ? no_argument : required_argument, nullptr, code});
      if (flag.letter != 0) (letters += flag.letter) += flag.value.empty() ? "" : ":";
    }
    names.emplace_back();
  }
};

const Flag* find_flag(int code) {
  if (code >= kFirstLongCode) return &flags()[static_cast<size_t>(code - kFirstLongCode)];
  const auto found = std::ranges::find(flags(), code, &Flag::letter);
  return code == 0 || found == flags().end() ? nullptr : &*found;
}

std::string as_typed(const Flag& flag, int code) {
  return code >= kFirstLongCode ? flag.long_form() : flag.short_form();
}

// Whether `typed` starts `name`, or has most of its letters and few others.
bool resembles(std::string_view typed, std::string_view name) {
  std::string unused(name);
  size_t strange = 0;
  for (const char letter : typed) {
    const size_t at = unused.find(letter);
    if (at == std::string::npos) ++strange;
    if (at != std::string::npos) unused.erase(at, 1);
  }
  return name.starts_with(typed) || strange + unused.size() <= name.size() / 3;
}

[[noreturn]] void refuse_unknown(std::string_view argument) {
  if (const Flag* flag = find_flag(optopt)) refuse(flag->long_form() + " takes no value");
  if (optopt != 0) {
    const char letter = static_cast<char>(optopt);
    const bool digit = letter >= '0' && letter <= '9';
    refuse("unknown option " + in_quotes(std::string{'-', letter}) +
           (digit ? "; the number of rows is -n N" : "; see tallyho --help"));
  }
  argument = argument.substr(0, argument.find('='));
  std::vector<std::string> similar;
  for (const Flag& flag : flags()) {
    if (resembles(argument.substr(2), flag.name)) similar.push_back(flag.long_form());
  }
  refuse("unknown option " + in_quotes(argument) +
         (similar.empty() ? "; see tallyho --help"
                          : "; did you mean " + one_of({similar.begin(), similar.end()}) + "?"));
}

[[noreturn]] void refuse_missing_value(int code) {
  const Flag& flag = *find_flag(code);
  refuse(as_typed(flag, code) + " needs " + std::string(flag.value) + ": " + std::string(flag.summary));
}

void apply(const Flag& flag, int code, Value value, Command& command) try {
  const std::vector<std::string_view> choices = flag.allowed_words();
  value.choice = static_cast<size_t>(std::ranges::find(choices, value.text) - choices.begin());
  if (!choices.empty() && value.choice == choices.size()) {
    refuse("expected " + one_of(choices) + ", not " + in_quotes(value.text));
  }
  flag.apply(command, value);
} catch (const Error& error) {
  refuse(as_typed(flag, code) + ": " + error.what());
}

void complete_inputs(Command& command) {
  command.implied_stdin = std::ranges::all_of(command.inputs, &Input::baseline);
  if (command.implied_stdin) command.add_input("-");
  Input& last = command.inputs.back();
  if (command.next_input.range) last.range = command.next_input.range;
  if (!command.next_input.name.empty()) last.name = command.next_input.name;
  last.optional |= command.next_input.optional;
  const auto reads_stdin = [&](bool baseline) {
    return std::ranges::any_of(command.inputs,
                               [&](const Input& in) { return in.path == "-" && in.baseline == baseline; });
  };
  if (reads_stdin(true) && reads_stdin(false)) refuse("standard input cannot be both sides of --vs");
}

void check_combination(const Command& command) {
  const Destination& destination = command.destination;
  const bool saves = !destination.path.empty();
  if (int{saves} + int{command.follow} + int{command.list_fields} > 1) {
    refuse("choose one of --save, --follow and --fields");
  }
  if (command.overview && (saves || command.follow || command.list_fields)) {
    refuse(
        "--overview is one page about a whole input; leave out --save, --follow and --fields, or use --each");
  }
  if (command.follow && command.form == Form::html) {
    refuse("-o html writes one page, which --follow cannot redraw");
  }
  if (!command.follow && (command.window || command.interval)) {
    refuse("--window and --interval need --follow; for the latest records of a file, use --since");
  }
  if (!saves && (destination.shards > 0 || destination.part || destination.leaders)) {
    refuse("--shards, --part and --leaders need --save");
  }
}

}  // namespace

Input& Command::add_input(std::string path) {
  next_input.path = std::move(path);
  inputs.push_back(std::exchange(next_input, {}));
  return inputs.back();
}

Command parse_command(std::span<char*> arguments) {
  const Syntax syntax;
  const int count = static_cast<int>(arguments.size());
  const auto take_next = [&] { return arguments[static_cast<size_t>(optind++)]; };
  std::vector<const Flag*> seen;
  Command command;
  optind = 0;  // A program may parse several lines.
  while (command.document == nullptr) {
    const int code =
        getopt_long(count, arguments.data(), syntax.letters.c_str(), syntax.names.data(), nullptr);
    if (code == -1) break;
    if (code == '?') refuse_unknown(arguments[static_cast<size_t>(optind - 1)]);
    if (code == ':') refuse_missing_value(optopt);
    if (code == kOperand) {
      command.add_input(optarg);
      continue;
    }
    const Flag& flag = *find_flag(code);
    if (flag.once && std::ranges::count(seen, &flag) > 0) {
      refuse(as_typed(flag, code) + " can be given only once");
    }
    seen.push_back(&flag);
    const size_t arity = words_of(flag.value).size();
    if (arity == 2 && optind == count) refuse_missing_value(code);
    const Value value{arity > 0 ? optarg : "", arity > 1 ? take_next() : ""};
    if (command.plan) {
      command.given.push_back({flag.name, {flag.long_form(), value.text, value.second}});
      command.given.back().arguments.resize(1 + arity);
    }
    apply(flag, code, value, command);
  }
  if (command.document != nullptr) return command;
  while (optind < count) command.add_input(take_next());
  if (command.overview && !std::ranges::contains(seen, find_flag('n')) &&
      command.query.order.top != Order::kAll) {
    command.query.order.top = kOverviewRows;
  }
  complete_inputs(command);
  check_combination(command);
  return command;
}

}  // namespace tallyho::cli
