#include "select/head_kinds.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/name_match.hpp"
#include "formats/record_scanner.hpp"
#include "select/head_times.hpp"
#include "select/kinds.hpp"
#include "select/step.hpp"

namespace tallyho::select {
namespace {

// The units that the logs of web requests leave unwritten.
constexpr auto kImpliedUnits = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"request_time", "s"},
    {"request_time_ms", "ms"},
    {"request_time_us", "us"},
    {"upstream_response_time", "s"},
    {"upstream_connect_time", "s"},
    {"upstream_header_time", "s"},
    {"request_processing_time", "s"},
    {"target_processing_time", "s"},
    {"backend_processing_time", "s"},
    {"response_processing_time", "s"},
    {"bytes", "B"},
    {"sent_bytes", "B"},
    {"received_bytes", "B"},
    {"bytes_read", "B"},
    {"object_size", "B"},
    {"body_bytes_sent", "B"},
    {"bytes_sent", "B"},
    {"bytes_received", "B"},
    {"request_length", "B"},
    {"upstream_response_length", "B"},
    {"upstream_bytes_sent", "B"},
    {"upstream_bytes_received", "B"},
    {"sc-bytes", "B"},
    {"cs-bytes", "B"},
});

const Unit* implied_unit(std::string_view name) {
  if (name.starts_with('$')) name.remove_prefix(1);
  for (const auto& [field, symbol] : kImpliedUnits) {
    if (formats::same_name(field, name)) return find_unit(symbol);
  }
  return nullptr;
}

// A pipeline that ends before the keys, and only notes the kinds that it meets.
class KindProbe {
 public:
  KindProbe(const Projection& projection, Budget& budget)
      : projection_(projection),
        matcher_(budget, projection.most_captures()),
        scanner_(projection.request, budget),
        batch_(projection.request.columns(), projection.derived_columns, budget),
        values_(projection.make_value_columns(budget)),
        tools_{projection, budget, matcher_, values_},
        line_step_(make_line_filter_step(tools_)),
        steps_(make_record_steps(tools_)) {
    if (std::unique_ptr<Step> step = make_value_step(tools_)) steps_.push_back(std::move(step));
  }

  // Gives each field that has no kind yet that of its first value in the chunk.
  void read(const input::Chunk& chunk, std::string_view name, formats::Layout& layout) {
    Totals totals{.filters = std::vector<FilterTotals>(projection_.filter_count())};
    Problems problems(chunk.text, false);  // The run will meet them again.
    BatchScope scope{chunk.input, name, layout.style, false, totals, problems, false};
    scanner_.start(chunk, layout);
    while (scanner_.split(batch_, scope)) read_batch(scope);
    for (const KindsMet::Entry& met : totals.kinds.entries) {
      std::optional<QuantityKind>& kind = layout.style.numbers[met.field].kind;
      if (kind || met.kind == kPerhapsDuration) continue;
      // These outlive the totals.
      kind = met.kind == kPlain ? kPlain : met.kind == kTime ? kTime : find_unit(met.kind)->kind;
    }
  }

 private:
  void read_batch(BatchScope& scope) {
    if (line_step_) line_step_->apply(batch_, scope);
    scanner_.parse(batch_, scope);
    for (const std::unique_ptr<Step>& step : steps_) step->apply(batch_, scope);
  }

  const Projection& projection_;
  text::Matcher matcher_;
  formats::RecordScanner scanner_;
  ColumnBatch batch_;
  ValueColumns values_;
  StepTools tools_;
  std::unique_ptr<Step> line_step_;
  std::vector<std::unique_ptr<Step>> steps_;
};

}  // namespace

bool needs_kinds(const Projection& projection) { return !number_fields(projection).empty(); }

void learn_kinds(const Projection& projection, std::string_view name, const formats::Head& head,
                 formats::Layout& layout, Budget& budget) {
  const std::vector<ColumnRef> fields = number_fields(projection);
  std::vector<NumberStyle>& styles = layout.style.numbers;
  styles.assign(fields.size(), {});
  for (size_t i = 0; i < fields.size() && layout.style.has_request_names; ++i) {
    if (fields[i].kind != ColumnRef::Kind::field) continue;
    if (const Unit* unit = implied_unit(projection.request.fields[fields[i].index].name)) {
      styles[i] = {kPlain, unit};
    }
  }
  learn_measured_times(projection, head, layout, budget);
  for (const Projection::Rate& rate : projection.rates) {
    styles[static_cast<size_t>(std::ranges::find(fields, rate.outcomes) - fields.begin())].kind = kPlain;
  }
  const auto all_known = [&] {
    return std::ranges::all_of(styles, [](const NumberStyle& style) { return style.kind.has_value(); });
  };
  if (all_known()) return;

  // The first record usually tells, so the head is read in pieces that start small and double.
  constexpr size_t kFirstPiece = 256;
  std::string_view text = layout.sample_of(head).value_or(kMissing);
  text.remove_prefix(std::min(layout.header_size, text.size()));
  const std::unique_ptr<input::Cutter> cutter = layout.cutter();
  input::Context context = cutter->context();
  KindProbe probe(projection, budget);
  for (size_t start = 0, at = 0, next = kFirstPiece; at < text.size() && !all_known();
       at = std::exchange(next, 2 * next)) {
    const size_t cut = cutter->cut(text.substr(at, next - at));
    // A quoted cell may go on behind the head's last line.
    const bool takes_rest = next >= text.size() && cutter->unfinished().empty();
    if (cut == std::string_view::npos && !takes_rest) continue;
    const size_t end = takes_rest ? text.size() : at + cut;
    probe.read({.text = text.substr(start, end - start), .context = context}, name, layout);
    context = cutter->context();
    start = end;
  }
}

}  // namespace tallyho::select
