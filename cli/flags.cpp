#include "flags.hpp"

#include <array>
#include <utility>

#include "documents.hpp"
#include "tallyho/formats.hpp"
#include "tallyho/stop_list.hpp"
#include "tallyho/units.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

template <Measure::Kind kKind>
void add_measure(Command& command, const Value& value) {
  command.query.measures.push_back({kKind, value.filled()});
}

template <Split kSplit>
void set_split(Command& command, const Value& /*value*/) {
  if (command.query.split != Split::none && command.query.split != kSplit) {
    refuse("choose one of --tokens and --words");
  }
  command.query.split = kSplit;
}

void add_keys(Command& command, const Value& value) {
  for (Field& field : value.fields()) command.query.keys.push_back(std::move(field));
}

void generate(Command& command, const Value& value) {
  constexpr std::array kDocuments{man_page, bash_completion, zsh_completion, fish_completion, python_stub};
  command.document = kDocuments[value.choice];
}

using C = Command&;
using V = const Value&;

// Choices stand in the order of the enumeration that they select from.
// clang-format off
constexpr auto kFlags = std::to_array<Flag>({
    {.section = "What to count",
     .name = "overview",
     .summary = "show one page about the input: times, top values, errors",
     .detail = "Each part shows the command that gives more of it. Filters apply, and -n sets the rows of a part "
               "(5 by default). It needs 16M of memory.",
     .common = true, .apply = [](C c, V) { c.overview = true; }},
    {.name = "key", .letter = 'k', .value = "FIELDS",
     .summary = "count these fields, by number or name: 7, ip,url",
     .detail = "Repeatable. A number counts from 1; anything else, or anything in double quotes, is a name. A "
               "field that a record lacks is the empty key. By default the key is the whole line; with a "
               "measure or --every, there is no key. In JSON a name is a path such as request.uri, and [] in it "
               "is each element of an array: 'items[].sku'.",
     .common = true, .apply = add_keys},
    {.name = "each",
     .summary = "rank each field of -k by itself, or every field",
     .detail = "All in one pass. A row is the count, any measures, the field's name and the value.",
     .common = true, .apply = [](C c, V) { c.query.each = true; }},
    {.name = "tokens",
     .summary = "count each run of bytes between white space",
     .detail = "With -k, split that field.",
     .apply = set_split<Split::tokens>},
    {.name = "words",
     .summary = "count each word, in any script",
     .detail = "A word is a run of Unicode letters, marks and digits, with any apostrophes between them. Each "
               "Han character is a word. With -k, split that field.",
     .common = true, .apply = set_split<Split::words>},
    {.name = "ngrams", .value = "N",
     .summary = "count each N words in a row",
     .detail = "With --tokens, N tokens. They cross line ends but not files.",
     .apply = [](C c, V v) { c.query.ngrams = v.positive(); }},
    {.name = "patterns",
     .summary = "count messages, with their variable parts as <*>",
     .detail = "Variables are numbers, ids, addresses, paths, dates and words that vary. With -k, the last "
               "field is the message. The order of the lines does not matter. It needs 16M of memory.",
     .common = true, .apply = [](C c, V) { c.query.patterns = true; }},
    {.name = "like", .value = "PATTERN",
     .summary = "keep messages that fit a row of --patterns",
     .detail = "Each <*> matches any text, and they are the fields 1, 2 and so on. Without -k the key is those "
               "that no measure uses.",
     .once = true, .apply = [](C c, V v) { c.query.like = v.text; }},
    {.name = "message", .value = "FIELD",
     .summary = "read the message of --patterns and --like from this field",
     .detail = "By default the format's own, such as message or msg, else the whole line.",
     .apply = [](C c, V v) { c.query.message = v.filled(); }},
    {.name = "regex", .letter = 'e', .value = "RE",
     .summary = "count what a pattern captures",
     .detail = "Lines that do not match are left out, and the captures are the fields, by number or name. "
               "Without -k the key is the captures that no measure uses, or the match where there are none. "
               "Patterns are PCRE2.",
     .common = true, .once = true, .apply = [](C c, V v) { c.query.regex = v.text; }},
    {.name = "all-matches",
     .summary = "count every match of -e in a line",
     .apply = [](C c, V) { c.query.all_matches = true; }},
    {.name = "stop", .value = "FILE",
     .summary = "leave out the keys that this file lists, one a line",
     .detail = "They are folded as the keys are. An n-gram is left out if it starts or ends with one. Repeatable.",
     .apply = [](C c, V v) { c.query.stop += read_stop_list(v.filled()); }},
    {.name = "replace", .value = "RE TEXT",
     .summary = "rewrite every match in each key field",
     .detail = "$1 in TEXT is a capture. Repeatable.",
     .apply = [](C c, V v) { c.query.replacements.push_back({v.text, v.second}); }},
    {.name = "ignore-case", .letter = 'i',
     .summary = "fold the case of keys",
     .detail = "Patterns and = ignore case too. For one pattern alone, write (?i).",
     .apply = [](C c, V) { c.query.ignore_case = true; }},

    {.section = "Input",
     .name = "fields",
     .summary = "show the format and its fields, without counting",
     .common = true, .apply = [](C c, V) { c.list_fields = true; }},
    {.name = "delimiter", .letter = 'd', .value = "CHAR",
     .summary = "split fields at this character",
     .detail = "By default they are split at runs of spaces and tabs. Both \\t and tab mean a tab.",
     .apply = [](C c, V v) { c.query.reading.delimiter = v.delimiter(); }},
    {.name = "format", .value = "NAME", .library_choices = format_names,
     .summary = "read this format, rather than recognise it",
     .detail = "Where a field is named or a time is needed, each file's format is recognised from its first "
               "records. Files named *.csv and *.tsv are read as such.",
     .apply = [](C c, V v) { c.query.reading.format = parse_format(v.text); }},
    {.name = "log-format", .value = "STRING",
     .summary = "read your own nginx log_format or Apache LogFormat",
     .apply = [](C c, V v) { c.query.reading.log_format = v.filled(); }},
    {.name = "time-format", .value = "STRING",
     .summary = "read times by a strptime format, such as '%d/%m/%y %T'",
     .apply = [](C c, V v) { c.query.reading.time_format = v.filled(); }},
    {.name = "no-header",
     .summary = "the first row of CSV or TSV is data",
     .apply = [](C c, V) { c.query.reading.header = false; }},
    {.name = "encoding", .value = "NAME",
     .summary = "convert the input from this encoding",
     .detail = "Any name that iconv knows. UTF-16 with a byte order mark needs none.",
     .apply = [](C c, V v) { c.query.reading.encoding = v.filled(); }},
    {.name = "strict",
     .summary = "fail on a record that does not parse",
     .detail = "By default it is skipped, and standard error gives the number skipped and the first one.",
     .apply = [](C c, V) { c.query.reading.strict = true; }},

    {.section = "Filters",
     .name = "grep", .letter = 'g', .value = "RE",
     .summary = "keep lines that match",
     .detail = "Filters are repeatable, and all must hold.",
     .apply = [](C c, V v) { c.query.filters.grep.push_back(v.text); }},
    {.name = "exclude", .letter = 'v', .value = "RE",
     .summary = "leave out lines that match",
     .apply = [](C c, V v) { c.query.filters.exclude.push_back(v.text); }},
    {.name = "where", .letter = 'w', .value = "TEST",
     .summary = "keep records that pass: status=5xx, 'bytes>1000'",
     .detail = "TEST is FIELD OP VALUE. = and != compare text, where 5xx stands for 500 to 599. <, <=, > and "
               ">= compare numbers, durations and sizes: 'took>500ms'. ~ and !~ match a pattern. 'FIELD in "
               "A,B' and 'FIELD not in A,B' take values, 5xx and subnets.",
     .common = true, .apply = [](C c, V v) { c.query.filters.where.push_back(v.text); }},
    {.name = "since", .value = "TIME",
     .summary = "keep records from this time on: 2024-05-01, 12:00, 30m",
     .detail = "TIME is ISO 8601, in the local zone unless it has an offset; today or yesterday, with or "
               "without a time of day; or a span back from now.",
     .common = true, .apply = [](C c, V v) { c.query.filters.since = v.filled(); }},
    {.name = "until", .value = "TIME",
     .summary = "keep records before this time",
     .apply = [](C c, V v) { c.query.filters.until = v.filled(); }},
    {.name = "time", .value = "FIELD",
     .summary = "read times from this field",
     .detail = "By default the format's own, or one named time, timestamp, @timestamp, ts or t, or else the "
               "only one that holds times.",
     .apply = [](C c, V v) { c.query.time = v.filled(); }},

    {.section = "Measures",
     .name = "sum", .value = "FIELD",
     .summary = "add a field up; also --mean, --percentile, --distinct",
     .detail = "Measures are repeatable and exact, to 18 decimal places. They pass over empty values and -. "
               "Durations (900ms, 1m30s) are read as seconds and sizes (2MB, 1.5 KiB) as bytes, and a table shows "
               "their units. $1,200.00, 6.5% and (100.25) are numbers too. A field's first value decides its "
               "kind, and values of another kind are passed over and reported.",
     .common = true, .apply = add_measure<Measure::Kind::sum>},
    {.name = "min", .value = "FIELD",
     .summary = "a field's smallest value",
     .apply = add_measure<Measure::Kind::min>},
    {.name = "max", .value = "FIELD",
     .summary = "a field's largest value",
     .apply = add_measure<Measure::Kind::max>},
    {.name = "mean", .value = "FIELD",
     .summary = "a field's mean, to 6 places",
     .apply = add_measure<Measure::Kind::mean>},
    {.name = "percentile", .value = "P:FIELD",
     .summary = "a field's exact percentile: 95:duration",
     .detail = "It is the smallest value with at least P% of the values at or below it.",
     .apply = [](C c, V v) { c.query.measures.push_back(v.percentile()); }},
    {.name = "distinct", .value = "FIELD",
     .summary = "the exact number of a field's different values",
     .apply = add_measure<Measure::Kind::distinct>},
    {.name = "rate", .value = "TEST",
     .summary = "the share of records that pass a test: status=5xx",
     .detail = "TEST is as for --where. The share runs from 0 to 1, to 6 places, and a table shows it as a "
               "percentage. --min-count leaves out the keys that have too few records to tell.",
     .apply = add_measure<Measure::Kind::rate>},

    {.section = "Order and groups",
     .name = "top", .letter = 'n', .value = "N",
     .summary = "show N rows (10 by default), or --all",
     .common = true, .apply = [](C c, V v) { c.query.order.top = v.number(); }},
    {.name = "all",
     .summary = "show every row",
     .apply = [](C c, V) { c.query.order.top = Order::kAll; }},
    {.name = "sort", .value = "COLUMN",
     .summary = "rank by count, key, or a column such as sum_bytes",
     .detail = "By default the first measure, else the count. Numbers descend and keys ascend. Ties go by key. "
               "With a baseline, surprise ranks by how far a key's share of the records rose, as Dunning's "
               "log-likelihood. It allows for the sizes of the two sides, in each group.",
     .apply = [](C c, V v) { c.query.order.sort = v.filled(); }},
    {.name = "reverse", .letter = 'r',
     .summary = "rank from the other end",
     .apply = [](C c, V) { c.query.order.reverse = true; }},
    {.name = "min-count", .value = "N",
     .summary = "show only keys seen at least N times",
     .apply = [](C c, V v) { c.query.order.min_count = v.number(); }},
    {.name = "per", .value = "FIELD",
     .summary = "rank within each value of a field",
     .once = true, .apply = [](C c, V v) { c.query.per = v.filled(); }},
    {.name = "every", .value = "SPAN",
     .summary = "rank within each span of time: 5m, 1h, 1d, 1mo",
     .detail = "Spans follow the local clock. With no key, the result is a histogram.",
     .common = true, .apply = [](C c, V v) { c.query.every = parse_span(v.text); }},
    {.name = "vs", .value = "FILE",
     .summary = "compare with a baseline, largest rise first",
     .detail = "Repeatable. With one measure, that is compared in place of the count. --since and --until "
               "leave the baseline alone.",
     .common = true, .apply = [](C c, V v) { c.add_input(v.filled()).baseline = true; }},
    {.name = "vs-before", .value = "TIME",
     .summary = "compare with the records before this time: 14:05, 30m",
     .detail = "TIME is as for --since. --since sets where the baseline begins, and --until where the rest ends.",
     .once = true, .apply = [](C c, V v) { c.query.vs_before = v.filled(); }},

    {.section = "Output",
     .name = "output", .letter = 'o', .value = "FORM", .choices = "table tsv csv json markdown uniq html",
     .summary = "write a table, tsv, csv, json, markdown, uniq or html",
     .detail = "By default a table on a terminal, else tsv. A row is the count, the measures, then the key.",
     .common = true, .apply = [](C c, V v) { c.form = static_cast<Form>(v.choice); }},
    {.name = "stats",
     .summary = "report records, memory and time on standard error",
     .apply = [](C c, V) { c.stats = true; }},
    {.name = "follow", .letter = 'f',
     .summary = "keep reading as tail -F does, and redraw",
     .detail = "Off a terminal, print one result an interval, with an empty line between them.",
     .common = true, .apply = [](C c, V) { c.follow = true; }},
    {.name = "window", .value = "SPAN",
     .summary = "with --follow, count only the latest records",
     .apply = [](C c, V v) { c.window = parse_span(v.text); }},
    {.name = "interval", .value = "SPAN",
     .summary = "with --follow, the time between results (1s by default)",
     .apply = [](C c, V v) { c.interval = parse_span(v.text); }},
    {.name = "save", .value = "FILE",
     .summary = "write the whole aggregate, to merge later",
     .detail = "Saved files given as input are merged, with each other and with new logs. FILE is replaced "
               "only once it is complete; - is standard output.",
     .once = true, .apply = [](C c, V v) { c.destination.path = v.filled(); }},

    {.section = "Memory and threads",
     .name = "memory", .letter = 'm', .value = "SIZE",
     .summary = "use at most this much memory: 1M, 2G, 25%",
     .detail = "It caps all that the process can write, and never changes the answer. At least 1M; by default "
               "half of what is available.",
     .common = true, .apply = [](C c, V v) { c.options.memory = v.memory(); }},
    {.name = "strategy", .value = "NAME", .choices = "auto hash partition sort",
     .summary = "how to count keys that may not fit in memory",
     .detail = "hash stays in memory or fails, partition and sort use the disk, and auto starts in memory and "
               "changes course as the data demands.",
     .apply = [](C c, V v) { c.options.strategy = static_cast<Strategy>(v.choice); }},
    {.name = "temp-dir", .letter = 'T', .value = "DIR",
     .summary = "keep temporary files here",
     .detail = "By default $TMPDIR, else /var/tmp.",
     .apply = [](C c, V v) { c.options.temp_dir = v.filled(); }},
    {.name = "threads", .letter = 'j', .value = "N",
     .summary = "use at most N threads",
     .detail = "By default one for each processor.",
     .apply = [](C c, V v) { c.options.threads = v.positive(); }},

    {.section = "Jobs on many machines",
     .name = "range", .value = "BEGIN:END",
     .summary = "read only the lines that start between these offsets",
     .detail = "It applies to the next file, or where none follows, to the last.",
     .apply = [](C c, V v) { c.next_input.range = v.range(); }},
    {.name = "name", .value = "NAME",
     .summary = "call an input this, in messages and to tell its format",
     .detail = "It applies as --range does.",
     .apply = [](C c, V v) { c.next_input.name = v.filled(); }},
    {.name = "optional",
     .summary = "pass an input over if it is not text, or lacks a field",
     .detail = "As the files of a folder are. It applies as --range does.",
     .apply = [](C c, V /*v*/) { c.next_input.optional = true; }},
    {.name = "shards", .value = "N",
     .summary = "with --save, share the keys among FILE.0, FILE.1...",
     .apply = [](C c, V v) { c.destination.shards = v.positive(); }},
    {.name = "part",
     .summary = "with --save, leave checks of the whole input to the merge",
     .apply = [](C c, V) { c.destination.part = true; }},
    {.name = "leaders",
     .summary = "with --save, keep only the rows that could be shown",
     .apply = [](C c, V) { c.destination.leaders = true; }},
    {.name = "now", .value = "TIME",
     .summary = "take this time for the present",
     .detail = "Spans, today and yesterday count from it, and times without a year lie before it.",
     .apply = [](C c, V v) { c.query.filters.now = v.filled(); }},
    {.name = "started", .value = "TIME",
     .summary = "as --now, but files still give their times a year",
     .apply = [](C c, V v) { c.query.filters.started = v.filled(); }},
    {.name = "plan",
     .summary = "check the options that follow, and describe their job",
     .detail = "It serves the driver for Spark.",
     .once = true, .apply = [](C c, V) { c.plan = true; }},

    {.section = "Help",
     .name = "usage", .letter = 'h',
     .summary = "show examples and the main options",
     .apply = [](C c, V) { c.document = short_help; }},
    {.name = "help",
     .summary = "show every option",
     .apply = [](C c, V) { c.document = long_help; }},
    {.name = "version", .letter = 'V',
     .summary = "show the version",
     .apply = [](C c, V) { c.document = version; }},
    {.name = "generate", .value = "WHAT", .choices = "man bash zsh fish python",
     .summary = "print the man page, completions, or Python's type stub",
     .apply = generate},
});
// clang-format on

}  // namespace

std::vector<std::string_view> Flag::allowed_words() const {
  return library_choices != nullptr ? library_choices() : words_of(choices);
}

std::span<const Flag> flags() { return kFlags; }

}  // namespace tallyho::cli
