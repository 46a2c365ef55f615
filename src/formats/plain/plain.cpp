#include "formats/plain/plain.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/access/access.hpp"
#include "formats/line_votes.hpp"
#include "formats/log_layout.hpp"
#include "formats/log_lines.hpp"
#include "formats/log_parser.hpp"
#include "formats/name_match.hpp"
#include "formats/plain/header.hpp"
#include "formats/suggest.hpp"
#include "formats/wrappers/nested.hpp"

namespace tallyho::formats {
namespace {

struct HeaderField {
  std::string_view name;
  HeaderPart part;
  bool needs_syslog = false;
};

constexpr auto kHeaderFields = std::to_array<HeaderField>({
    {"time", &LineHeader::time},
    {"host", &LineHeader::host, true},
    {"program", &LineHeader::program, true},
    {"pid", &LineHeader::pid, true},
    {"level", &LineHeader::level},
    {"message", &LineHeader::message},
});

using SharedGrammar = std::shared_ptr<const Grammar>;

// Such a line is a record of another log, though it lacks this one's header.
bool has_own_time(const Grammar& grammar, std::string_view line) {
  return !line.empty() && !is_space_or_tab(line[0]) &&
         (grammar.times.size_of(line.substr(line.starts_with('[') ? 1 : 0)) != 0 || is_access_line(line));
}

class PlainParser final : public LogParser {
 public:
  PlainParser(const Request& request, SharedGrammar grammar, std::vector<HeaderColumn> columns)
      : LogParser(request), grammar_(std::move(grammar)), columns_(std::move(columns)) {}

 private:
  void parse_names(RecordBatch& batch, Arena& scratch) override {
    read_headers(*grammar_, columns_, batch, scratch);
    const std::span verdicts = std::span(batch.verdicts).first(batch.size);
    if (std::memchr(verdicts.data(), std::to_underlying(Verdict::bad), verdicts.size()) == nullptr) return;
    for (size_t row = 0; row < verdicts.size(); ++row) {
      const std::string_view line = batch.records[row];
      if (verdicts[row] == Verdict::bad && !line.starts_with("{\"") && !has_own_time(*grammar_, line)) {
        verdicts[row] = Verdict::ignored;
      }
    }
  }

  SharedGrammar grammar_;
  std::vector<HeaderColumn> columns_;
};

class PlainLayout final : public PrototypeLayout<PlainParser> {
 public:
  PlainLayout(const Request& request, const SharedGrammar& grammar)
      : PrototypeLayout(type_of(Format::text), {request, grammar, columns_for(request, *grammar)}),
        grammar_(grammar) {
    names = names_in(*grammar);
    has_continuations = grammar->continuation != Grammar::Continuation::none;
  }

  bool continues(std::string_view start) const override {
    return has_continuations && !has_header(*grammar_, start) && !has_own_time(*grammar_, start);
  }

 private:
  static std::vector<std::string> names_in(const Grammar& grammar) {
    std::vector<std::string> known;
    for (const HeaderField& field : kHeaderFields) {
      const bool is_absent =
          field.needs_syslog ? !grammar.is_syslog : field.name == "time" && !grammar.time_index;
      if (!is_absent) known.emplace_back(field.name);
    }
    return known;
  }

  static std::vector<HeaderColumn> columns_for(const Request& request, const Grammar& grammar) {
    const std::vector<std::string> known = names_in(grammar);
    std::vector<HeaderColumn> columns;
    for (size_t column = 0; column < request.fields.size(); ++column) {
      const FieldRef& field = request.fields[column];
      if (field.number != 0) continue;
      const std::string name = field.is_time() ? "time" : field.name;
      const std::optional<size_t> found = find_name(name, known);
      if (!found && name == "time") {
        fail(
            "cannot find a time in its first lines; give the spelling with --time-format, such as '%y%m%d "
            "%H%M%S'");
      }
      if (!found) fail("the log has no field ", quote(name), suggestion(name, known));
      columns.push_back({std::ranges::find(kHeaderFields, known[*found], &HeaderField::name)->part, column});
    }
    return columns;
  }

  SharedGrammar grammar_;
};

Envelope header_envelope(const Request& request, const Head& head) {
  Grammar learnt = learn_grammar(*head.lines(), request.reading.time_format);
  if (head.is_mixed) learnt.continuation = Grammar::Continuation::none;
  const auto grammar = std::make_shared<const Grammar>(std::move(learnt));
  Envelope envelope{
      .layout = [grammar](const Request& own) { return std::make_unique<PlainLayout>(own, grammar); },
      .payload_name = "message",
      .payload = [grammar](
                     std::string_view line,
                     char* /*room*/) { return read_header(*grammar, line).value_or(LineHeader()).message; },
      .yielded = {"host", "pid", "message"}};
  if (!grammar->level_index) envelope.yielded.emplace_back("level");
  if (grammar->lacks_year) envelope.yielded.emplace_back("time");
  return envelope;
}

std::unique_ptr<Layout> layout_around(const FormatType& message_type, const Envelope& envelope,
                                      const Request& request, const Head& head) {
  const auto message_layout = [&](const Request& inner, Demand demand) {
    return log_layout(message_type, inner, payloads_of(envelope, head),
                      demand == Demand::most ? Place::most_messages : Place::some_messages);
  };
  return nested_layout(envelope, message_layout, request);
}

}  // namespace

std::unique_ptr<Layout> plain_layout(const FormatType& /*type*/, const Request& request, const Head& head) {
  return layout_around(type_of(Format::automatic), header_envelope(request, head), request, head);
}

std::unique_ptr<Layout> plain_layout_around(const FormatType& message_type, const Request& request,
                                            const Head& head) {
  const auto fitting = [&](std::string_view lines) {
    size_t count = 0;
    visit_log_lines(
        lines, [&](std::string_view line) { return count += message_type.fits_line(line) ? 1 : 0, true; });
    return count;
  };
  const size_t whole = fitting(*head.lines());
  if (2 * whole > count_line_breaks(*head.lines())) return nullptr;
  const Envelope envelope = header_envelope(request, head);
  return fitting(payloads_of(envelope, head).text) > whole
             ? layout_around(message_type, envelope, request, head)
             : nullptr;
}

bool asks_for_header(const Request& request) {
  return std::ranges::any_of(request.fields, [](const FieldRef& field) {
    return field.name != "time" && std::ranges::contains(kHeaderFields, field.name, &HeaderField::name);
  });
}

}  // namespace tallyho::formats
