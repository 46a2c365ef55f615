// libFuzzer targets for the parsers, in one program: `tallyho_fuzz --target=NAME CORPUS`.
//
// Besides crashes and undefined behaviour, they look for an answer that depends on the instruction set, on
// where the input is cut, or on what was read before. CMakeLists.txt says how to run them.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "aggregate/hasher.hpp"
#include "base/fail.hpp"
#include "engine/query_run.hpp"
#include "formats/recognize.hpp"
#include "input/decode.hpp"
#include "os/file.hpp"
#include "patterns/like.hpp"
#include "saved/format.hpp"
#include "select/condition.hpp"
#include "support/chunked.hpp"
#include "support/messages.hpp"
#include "support/unpacked.hpp"
#include "tallyho/output.hpp"
#include "tallyho/units.hpp"
#include "values/known_units.hpp"
#include "values/number.hpp"
#include "values/time.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::testing {
namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", what);
  std::abort();
}

std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view part = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

// Words between spaces: a number, a name, "@" for the time, a number and "@" for --time, "!" for no header,
// "~" for a filter on lines, or "-" and a delimiter.
formats::Request read_request(std::string_view words) {
  constexpr size_t kMostFields = 8;
  formats::Request request{.needs_records = false};
  while (!words.empty() && request.fields.size() < kMostFields) {
    const std::string_view word = take_until(words, ' ');
    formats::FieldRef field;
    std::from_chars(word.data(), word.data() + word.size(), field.number);
    if (field.number == 0 && word != "@") field.name = word;
    field.reads_on = field.number != 0 && word.ends_with('@') &&
                     !std::ranges::any_of(request.fields, &formats::FieldRef::reads_on);
    if (word == "!") {
      request.reading.header = false;
    } else if (word == "~") {
      request.filters_lines = true;
    } else if (word.size() >= 2 && word[0] == '-') {
      request.reading.delimiter = word.substr(1);
    } else if (std::ranges::count(request.fields, field) == 0) {
      request.needs_time = request.needs_time || field.is_time() || field.reads_on;
      request.fields.push_back(field);
    }
  }
  return request;
}

Records read_input(const formats::Request& request, std::string_view text, size_t piece) {
  try {
    formats::check_request(request);
    const auto layout = formats::recognize(request, "input", Padded(text).view(), formats::HeadEnd::end);
    require(layout != nullptr, "a whole input has a layout");
    Records records = read_rows(request, *layout, text, piece);
    // Such a run fails, and which records of JSON it read before does not matter.
    if (records.unfinished && !layout->has_lines) return {.unfinished = true};
    return records;
  } catch (const Error& error) {
    return {{error.what()}};
  }
}

void compare_readings(const formats::Request& request, std::string_view text) {
  simd::use_target(simd::Target::baseline);
  const Records expected = read_input(request, text, text.size());
  size_t piece = 1 + text.size() % 7;
  for_each_target([&] {
    require(read_input(request, text, piece) == expected,
            "the records are the same on any target, in any pieces");
    piece *= 9;
  });
}

Format chosen_format = Format::automatic;

// The first line is the request, and the rest is the input.
void fuzz_format(std::string_view text) {
  formats::Request request = read_request(take_until(text, '\n'));
  request.reading.format = chosen_format;
  compare_readings(request, text);
}

// As above, with the format string on the second line.
void fuzz_log_format(std::string_view text) {
  formats::Request request = read_request(take_until(text, '\n'));
  request.reading.log_format = take_until(text, '\n');
  compare_readings(request, text);
}

void fuzz_field_list(std::string_view text) {
  Budget budget(64 * kMiB);
  try {
    const FieldList list = formats::describe({}, "input", Padded(text).view(), formats::HeadEnd::end, budget);
    require(!list.format.empty(), "a whole input has a format");
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with("input: "), "an error names the input");
  }
}

void check_number(std::string_view text, char decimal_mark) {
  const Number number = read_number(Padded(text).view(), decimal_mark);
  const Number spelt = read_spelt_number(text, decimal_mark);
  require(number.value == spelt.value && number.status == spelt.status, "the shortcut changes nothing");
  if (number.status != Number::Status::number) return;
  std::array<char, kLongestDecimal> bytes;
  require(parse_decimal({bytes.data(), write_decimal(bytes.data(), number.value)}) == number.value,
          "a number is read as it was written");
  require(read_ordered({bytes.data(), write_ordered(bytes.data(), number.value)}) == number.value,
          "a number is decoded as it was encoded");
}

void check_quantity(std::string_view text, char decimal_mark) {
  const Quantity quantity = read_quantity(text, decimal_mark);
  require(quantity.number.value >= kNoDecimal && quantity.number.value < kDecimalLimit,
          "a value is in range");
  if (quantity.unit == nullptr) return;
  KnownUnits units;
  units.learn(text, *quantity.unit);
  const Decimal value = units.read(Padded(text).view(), decimal_mark);
  require(value == kNoDecimal || value == quantity.number.value, "a known unit changes nothing");
}

// A filter of -w, and then a value on each line.
void fuzz_filters(std::string_view text) {
  static const text::CaseFolder folder;
  Budget budget(64 * kMiB);
  Arena scratch(budget);
  text::Matcher matcher(budget, 1);
  try {
    const select::Condition condition(take_until(text, '\n'), &folder);
    while (!text.empty() && !condition.compares_numbers() && !condition.pattern()) {
      condition.holds(Padded(take_until(text, '\n')).view(), {matcher, scratch});
    }
  } catch (const Error& error) {
    require(error.kind() == Error::Kind::usage, "a bad filter is a usage error");
  }
}

// One to a line.
void fuzz_numbers(std::string_view text) {
  std::array<char, kLongestDecimal> bytes;
  write_decimal(bytes.data(), read_ordered(text));
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    for (const char decimal_mark : {'.', ',', '\0'}) {
      check_number(line, decimal_mark);
      check_quantity(line, decimal_mark);
    }
  }
}

// A span, perhaps a --time-format, and then a time on each line.
void fuzz_times(std::string_view text) {
  std::chrono::seconds span(3600);
  try {
    span = parse_span(take_until(text, '\n'));
  } catch (const Error& error) {
    require(error.kind() == Error::Kind::usage, "a bad span is a usage error");
  }
  TimeStyle style{.reference = 1'706'742'000};
  try {
    if (text.starts_with('%')) style.format = TimeFormat::compile(take_until(text, '\n'));
  } catch (const Error& error) {
    require(error.kind() == Error::Kind::usage, "a bad format is a usage error");
  }
  TimeReader reader(style);
  TimeBuckets buckets(span);
  while (!text.empty()) {
    const Padded line(take_until(text, '\n'));
    const std::optional<Instant> instant = reader.read(line.view());
    require(instant == TimeReader(style).read(line.view()), "what was read before changes nothing");
    require(leading_time_size(line.view(), style) <= line.view().size(), "a time lies within its line");
    if (!instant) continue;
    const int64_t bucket = buckets.start(instant->seconds);
    require(bucket <= instant->seconds && instant->seconds < buckets.next(bucket), "a bucket holds its time");
  }
}

// Makes the checksums and the trailer's manifest right, so that a changed block gets past them.
std::string with_sound_checksums(std::string_view bytes) {
  std::string sound(bytes.substr(0, input::kSavedMagic.size() + 1));
  bytes.remove_prefix(sound.size());
  saved::Manifest manifest;
  while (bytes.size() >= saved::kBlockHeadSize) {
    std::string payload(bytes.substr(saved::kBlockHeadSize, load<uint32_t>(&bytes[1])));
    std::string block(bytes.substr(0, saved::kBlockHeadSize));
    bytes.remove_prefix(std::min(bytes.size(), block.size() + payload.size() + saved::kChecksumSize));
    if (load<saved::BlockType>(block.data()) == saved::BlockType::trailer) {
      try {
        saved::Trailer trailer = saved::decode_trailer(Padded(payload).view());
        trailer.manifest = manifest;
        payload = saved::encode(trailer);
      } catch (const saved::Malformed&) {  // The reader should find that too.
      }
    }
    store(&block[1], static_cast<uint32_t>(payload.size()));
    const uint64_t checksum = aggregate::fixed_hash(block += payload);
    manifest.add({1, checksum});
    sound.append(block).append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  }
  return sound;
}

// A file with these bytes, until the next call.
Input input_of(std::string_view bytes) {
  static const os::File file(os::System::real(), memfd_create("input", 0), "the input");
  require(ftruncate(file.descriptor(), 0) == 0, "the input can be emptied");
  file.write_at(bytes, 0);
  return {concat("/dev/fd/", file.descriptor())};
}

void compare_chunk_sizes(const Query& query, const Input& input) {
  const auto answer = [&](size_t chunk_size) {
    std::string text;
    try {
      const auto printer = make_printer({.form = Form::json}, [&](std::string_view part) { text += part; });
      engine::run(query, {input}, *printer, {.memory = 4 * kMiB, .threads = 1}, {.chunk_size = chunk_size});
    } catch (const Error&) {
      text = "failed";
    }
    return text;
  };
  require(answer(0) == answer(13), "the size of chunks changes nothing");
}

// Whole runs that split words and match patterns. The first byte chooses the query.
void fuzz_words(std::string_view bytes) {
  static const std::array<Query, 4> kQueries{{
      {.ngrams = 2, .ignore_case = true, .filters = {.exclude = {"#"}}},
      {.split = Split::words},
      {.keys = {"m"}, .split = Split::words, .reading = {.format = Format::json}},
      {.replacements = {{R"((?<=(\S))(\W)|x*)", "$2$1"}}},
  }};
  if (bytes.empty()) return;
  Query query = kQueries[static_cast<uint8_t>(bytes[0]) % kQueries.size()];
  query.order.top = Order::kAll;
  compare_chunk_sizes(query, input_of(bytes.substr(1)));
}

void fuzz_archives(std::string_view bytes) { compare_chunk_sizes({.keys = {"@file", "1"}}, input_of(bytes)); }

// The first line is a pattern for --like, and the others are messages.
void fuzz_patterns(std::string_view text) {
  const patterns::Like given(take_until(text, '\n'));
  Messages messages;
  while (!text.empty()) messages.emplace_back(take_until(text, '\n'));
  simd::use_target(simd::Target::baseline);
  const Messages found = patterns_of(messages);
  for_each_target([&] { require(patterns_of(messages) == found, "patterns are the same on any target"); });
  const auto fits = [](const patterns::Like& like, std::string_view message) {
    std::vector<std::string_view> captures(like.wildcards());
    return like.fits(Padded(message).view(), captures);
  };
  for (size_t i = 0; i < messages.size(); ++i) {
    fits(given, messages[i]);
    require(fits(patterns::Like(found[i]), messages[i]), "a message fits its pattern");
  }
}

void fuzz_compressed(std::string_view bytes) {
  EagerQueue queue({64 * kMiB, 4, 1});
  require(unpacked(bytes, &queue) == unpacked(bytes), "decoding blocks ahead changes nothing");
}

void fuzz_saved(std::string_view bytes) {
  const Input input = input_of(with_sound_checksums(bytes));
  const auto printer = make_printer({.form = Form::json}, [](std::string_view /*text*/) {});
  const std::array<Order, 3> orders{{{}, {.top = Order::kAll}, {.sort = "key", .reverse = true}}};
  for (const Order& order : orders) {
    try {
      run({.order = order}, {input}, *printer, {.memory = 4 * kMiB, .threads = 1});
    } catch (const Error&) {  // Any other way to fail is a fault.
      return;
    }
  }
}

struct FuzzTarget {
  std::string_view option;
  void (*run)(std::string_view input);
};

// Each name of a format is a target too.
constexpr auto kFuzzTargets = std::to_array<FuzzTarget>({
    {"--target=archives", fuzz_archives},
    {"--target=compressed", fuzz_compressed},
    {"--target=field-list", fuzz_field_list},
    {"--target=filters", fuzz_filters},
    {"--target=log-format", fuzz_log_format},
    {"--target=numbers", fuzz_numbers},
    {"--target=patterns", fuzz_patterns},
    {"--target=recognition", fuzz_format},
    {"--target=saved", fuzz_saved},
    {"--target=times", fuzz_times},
    {"--target=words", fuzz_words},
});

void (*chosen_target)(std::string_view input) = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, static_cast<size_t>(*count))) {
    const auto* const found = std::ranges::find(kFuzzTargets, argument, &FuzzTarget::option);
    if (found != kFuzzTargets.end()) chosen_target = found->run;
    for (const formats::FormatType& type : formats::format_types()) {
      if (argument != concat("--target=", type.name)) continue;
      chosen_target = fuzz_format;
      chosen_format = type.format();
    }
  }
  require(chosen_target != nullptr, "--target=NAME names a folder of fuzz/seeds");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  chosen_target({bytes, size});
  return 0;
}

}  // namespace tallyho::testing
