#include "formats/wrappers/wrappers.hpp"

#include <algorithm>
#include <map>

#include "formats/csv/csv.hpp"
#include "formats/decorator.hpp"
#include "formats/log_layout.hpp"
#include "formats/log_lines.hpp"
#include "formats/plain/grammar.hpp"
#include "formats/wrappers/docker.hpp"
#include "formats/wrappers/nested.hpp"
#include "formats/wrappers/prefixes.hpp"
#include "formats/wrappers/rejoin.hpp"
#include "text/json_string.hpp"

namespace tallyho::formats {
namespace {

struct Wrapper {
  std::string_view name;
  std::string_view (*payload)(std::string_view line, char* room);  // As Envelope::payload.
  bool (*proves)(std::string_view line,
                 std::string_view payload);  // Whether such a line is hardly anything else.
  std::unique_ptr<Layout> (*layout)(const Request& request, const Head& head);
  const Splitting* splitting = nullptr;
  std::string_view payload_name = "log";
  bool names_source = false;  // The lines of several programs are mixed, each behind its name.
};

template <class Prefix>
std::string_view prefixed_payload(std::string_view line, char* /*room*/) {
  PrefixParts parts;
  return Prefix::split(line, parts) ? parts[0] : kMissing;
}

template <class Prefix>
std::unique_ptr<Layout> prefixed_layout(const Request& request, const Head& /*head*/) {
  return prefix_layout<Prefix>(request);
}

std::string_view docker_payload(std::string_view line, char* room) {
  const std::optional<std::string_view> log = docker_member(line, R"("log")");
  return log ? std::string_view(room, text::unescape_json(room, *log)) : kMissing;
}

bool always(std::string_view /*line*/, std::string_view /*payload*/) { return true; }

bool has_stream(std::string_view line, std::string_view /*payload*/) {
  return docker_member(line, R"("stream")").has_value();
}

// One time alone is the header of a plain log.
bool has_second_time(std::string_view /*line*/, std::string_view payload) {
  return learn_grammar(payload, {}).time_index.has_value();
}

// Not a level or a date, nor the cell of a table with bars.
bool names_container(std::string_view line, std::string_view payload) {
  const std::string_view name = line.substr(0, line.find(' '));
  const auto is_allowed = [](char byte) {
    return is_ascii_letter(byte) || is_digit(byte) || byte == '-' || byte == '_' || byte == '.';
  };
  const auto [level, size] = Levels::at_start_of(name.data());
  const bool is_numbered = is_digit(name.back()) && name.find_first_of("-_.") != std::string_view::npos;
  return std::ranges::all_of(name, is_allowed) && is_ascii_letter(name[0]) &&
         (level == nullptr || size != name.size()) &&
         (is_numbered ||
          (!payload.contains(" | ") && payload.find_first_of(" ={") != std::string_view::npos));
}

// clang-format off
constexpr auto kWrappers = std::to_array<Wrapper>({
    {.name = "Docker's JSON", .payload = docker_payload, .proves = has_stream, .layout = docker_layout,
     .splitting = &kDockerSplitting, .payload_name = kDockerPayload},
    {.name = "CRI", .payload = prefixed_payload<CriPrefix>, .proves = always,
     .layout = prefixed_layout<CriPrefix>, .splitting = &kCriSplitting},
    {.name = "kubectl's prefix", .payload = prefixed_payload<KubectlPrefix>, .proves = always,
     .layout = prefixed_layout<KubectlPrefix>, .names_source = true},
    {.name = "Compose's prefix", .payload = prefixed_payload<ComposePrefix>, .proves = names_container,
     .layout = prefixed_layout<ComposePrefix>, .names_source = true},
    {.name = "timestamps", .payload = prefixed_payload<TimestampPrefix>, .proves = has_second_time,
     .layout = prefixed_layout<TimestampPrefix>},
});
// clang-format on

// Most lines must have the wrapper, and a quarter of those prove it. `docker compose up` adds lines of its
// own.
bool is_wrapped(const Wrapper& wrapper, std::string_view lines) {
  constexpr size_t kEnoughLines = 64;
  size_t all = 0;
  size_t wrapped = 0;
  size_t proofs = 0;
  std::string room;
  visit_log_lines(lines, [&](std::string_view line) {
    if (line.starts_with('{')) room.resize(std::max(room.size(), line.size() + kPadding));
    if (const std::string_view payload = wrapper.payload(line, room.data()); !is_missing(payload)) {
      ++wrapped;
      if (4 * proofs < kEnoughLines && wrapper.proves(line, payload)) ++proofs;
    }
    return ++all < kEnoughLines;
  });
  return proofs != 0 && 2 * wrapped >= all && 4 * proofs >= wrapped;
}

// Whether one of the programs writes no times. Its lines are not those of another's record.
bool has_undated_source(const Wrapper& wrapper, const Request& request, std::string_view lines,
                        const Head& payloads) {
  const Wrapper& timestamps = kWrappers.back();
  const bool has_timestamps = is_wrapped(timestamps, payloads.text);
  std::map<std::string_view, std::string> sources;
  visit_log_lines(lines, [&](std::string_view line) {
    std::string_view payload = wrapper.payload(line, nullptr);
    if (has_timestamps) payload = timestamps.payload(payload, nullptr);
    if (!is_missing(payload)) (sources[line.substr(0, line.find(' '))] += payload) += '\n';
    return true;
  });
  return sources.size() > 1 && std::ranges::any_of(sources, [&](auto& source) {
           return !learn_grammar(OwnedHead(std::move(source.second), {}).text, request.reading.time_format)
                       .time_index;
         });
}

class RejoiningLayout final : public DecoratedLayout {
 public:
  RejoiningLayout(std::unique_ptr<Layout> base, const Splitting& splitting)
      : DecoratedLayout(std::move(base)), splitting_(splitting) {
    splittable = false;
  }

  std::unique_ptr<input::Cutter> cutter() const override { return rejoining_cutter(splitting_); }

 private:
  const Splitting& splitting_;
};

// Some collectors drop the line ends from Docker's payloads, and then no line shows that it is whole.
bool has_whole_line(const Splitting& splitting, std::string_view lines) {
  bool found = false;
  visit_log_lines(lines, [&](std::string_view line) {
    const std::optional<Fragment> fragment = splitting.fragment(line);
    found = fragment && (!fragment->is_partial || fragment->payload.size() >= kHeadSize / 2);
    return !found;
  });
  return found;
}

OwnedHead rejoined(const Splitting& splitting, const Head& head) {
  std::string lines(*head.lines());
  const size_t size = lines.size();
  lines.append(kPadding, '\0');
  const std::unique_ptr<input::Cutter> cutter = rejoining_cutter(splitting);
  cutter->cut({lines.data(), size});
  cutter->mend({lines.data(), size});
  lines.resize(size);
  return {std::move(lines), head};
}

// A --log-format may describe the wrapper too.
bool describes_payloads(const Wrapper& wrapper, const Request& request, const Head& head) {
  const OwnedHead payloads = payloads_of({.payload = wrapper.payload}, head);
  const FormatType& type = type_of(Format::access);
  const std::unique_ptr<Layout> layout = type.layout(type, {.reading = request.reading}, payloads);
  const std::unique_ptr<Parser> parser = layout->parser();
  Budget budget(kMiB);
  Arena scratch(budget);
  RecordBatch batch;
  std::string_view text = payloads.text;
  parser->split(text, batch);
  parser->parse(batch, scratch);
  return std::ranges::contains(std::span(batch.verdicts).first(batch.size), Verdict::parsed);
}

std::unique_ptr<Layout> layout_within(const Wrapper& wrapper, const FormatType& payload_type,
                                      const Request& request, const Head& head) {
  Envelope envelope{.payload_name = wrapper.payload_name,
                    .is_wrapper = true,
                    .payload = wrapper.payload,
                    .yielded = {"container", "pod"}};
  envelope.layout = [&](const Request& own) {
    std::unique_ptr<Layout> layout = wrapper.layout(own, head);
    layout->format = wrapper.name;
    layout->names_source = wrapper.names_source;
    return layout;
  };
  const auto payload_layout = [&](const Request& inner, Demand /*demand*/) {
    OwnedHead payloads = payloads_of(envelope, head);
    payloads.is_mixed = head.is_mixed || (wrapper.names_source &&
                                          has_undated_source(wrapper, request, *head.lines(), payloads));
    return log_layout(payload_type, inner, payloads, Place::wrapper);
  };
  return nested_layout(envelope, payload_layout, request);
}

}  // namespace

std::unique_ptr<Layout> wrapped_layout(const FormatType& payload_type, const Request& request,
                                       const Head& head) {
  const std::string_view lines = *head.lines();
  const auto wrapper =
      std::ranges::find_if(kWrappers, [&](const Wrapper& row) { return is_wrapped(row, lines); });
  if (wrapper == kWrappers.end()) return nullptr;
  // Compose's prefix could be the first cell of a table with bars.
  const std::string_view first = first_line_of(lines);
  if (wrapper->names_source && !is_wrapped(*wrapper, first) && head.depth == 0 &&
      payload_type.format() == Format::automatic && starts_with_table_header(request, head)) {
    return nullptr;
  }
  if (!request.reading.log_format.empty() && !describes_payloads(*wrapper, request, head)) return nullptr;
  // Numbers are the fields of the lines as they were written.
  const bool joins = wrapper->splitting != nullptr && head.depth == 0 &&
                     has_whole_line(*wrapper->splitting, lines) &&
                     (request.asks_by_name() || std::ranges::none_of(request.fields, &FieldRef::number));
  if (!joins) return layout_within(*wrapper, payload_type, request, head);
  return std::make_unique<RejoiningLayout>(
      layout_within(*wrapper, payload_type, request, rejoined(*wrapper->splitting, head)),
      *wrapper->splitting);
}

}  // namespace tallyho::formats
