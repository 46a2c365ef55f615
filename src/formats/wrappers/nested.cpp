#include "formats/wrappers/nested.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "formats/decorator.hpp"
#include "formats/log_lines.hpp"
#include "formats/name_match.hpp"

namespace tallyho::formats {
namespace {

// The columns of the envelope and the payload from which one field comes.
struct FieldSource {
  std::optional<size_t> outer;
  std::optional<size_t> inner;
};

// How a request is shared out.
struct Nesting {
  Request outer;
  Request inner;
  std::vector<FieldSource> sources;

  bool needs_inner() const {
    return !std::ranges::all_of(sources, [](auto source) { return source.outer.has_value(); });
  }
};

size_t column_for(const FieldRef& field, Request& request) {
  const auto found = std::ranges::find(request.fields, field);
  if (found != request.fields.end()) return static_cast<size_t>(found - request.fields.begin());
  request.fields.push_back(field);
  return request.fields.size() - 1;
}

// Docker keeps a line's end in its payload.
[[gnu::always_inline]] inline std::string_view without_line_end(std::string_view line) {
  line.remove_suffix(line.ends_with('\n') ? 1 : 0);
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return line;
}

class NestedParser final : public DecoratedParser {
 public:
  NestedParser(std::unique_ptr<Parser> outer, std::unique_ptr<Parser> inner, const Nesting& nesting,
               std::optional<size_t> payload)
      : DecoratedParser(std::move(outer)), inner_(std::move(inner)), nesting_(nesting), payload_(payload) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    const std::span<Column> columns =
        std::exchange(batch.columns, scratch.array<Column>(nesting_.outer.fields.size()));
    DecoratedParser::parse(batch, scratch);
    const std::span<const Column> outer = std::exchange(batch.columns, columns);

    RecordBatch& inner = scratch.array<RecordBatch>(1)[0];
    inner.size = batch.size;
    inner.columns = scratch.array<Column>(nesting_.inner.fields.size());
    const Column& payloads = payload_ ? outer[*payload_] : batch.records;
    for (size_t row = 0; row < batch.size; ++row) {
      inner.records[row] =
          batch.verdicts[row] == Verdict::parsed ? without_line_end(payloads[row]) : kMissing;
    }
    inner_->parse(inner, scratch);

    if (nesting_.needs_inner()) {
      for (size_t row = 0; row < batch.size; ++row) {
        batch.verdicts[row] =
            batch.verdicts[row] == Verdict::parsed ? inner.verdicts[row] : batch.verdicts[row];
      }
    }
    for (size_t i = 0; i < nesting_.sources.size(); ++i) {
      gather(nesting_.sources[i], outer, inner, columns[i]);
    }
  }

 private:
  static void gather(FieldSource source, std::span<const Column> outer, const RecordBatch& inner,
                     Column& to) {
    std::copy_n((source.outer ? outer[*source.outer] : inner.columns[*source.inner]).begin(), inner.size,
                to.begin());
    if (!source.outer || !source.inner) return;
    const Column& values = inner.columns[*source.inner];
    for (size_t row = 0; row < inner.size; ++row) {
      if (inner.verdicts[row] == Verdict::parsed && !is_missing(values[row])) to[row] = values[row];
    }
  }

  std::unique_ptr<Parser> inner_;
  const Nesting& nesting_;
  std::optional<size_t> payload_;
};

class NestedLayout final : public DecoratedLayout {
 public:
  NestedLayout(std::unique_ptr<Layout> outer, std::unique_ptr<Layout> inner, const Envelope& envelope,
               Nesting nesting, std::optional<size_t> payload)
      : DecoratedLayout(std::move(outer)),
        inner_(std::move(inner)),
        payload_of_(envelope.payload),
        nesting_(std::move(nesting)),
        payload_(payload),
        continues_within_(inner_->has_continuations && nesting_.needs_inner()) {
    has_continuations = has_continuations || continues_within_;
    style = inner_->style;
    format = concat(inner_->format, " in ", format);
    if (envelope.is_wrapper) type = inner_->type;
    for (const std::string& name : inner_->names) {
      if (!std::ranges::contains(names, name)) names.push_back(name);
    }
    omits_names = omits_names || inner_->omits_names;
  }

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<NestedParser>(DecoratedLayout::parser(), inner_->parser(), nesting_, payload_);
  }

  bool continues(std::string_view start) const override {
    if (DecoratedLayout::continues(start)) return true;
    if (!continues_within_) return false;
    std::array<char, kLineStart + kPadding> room{};
    return inner_->continues(without_line_end(payload_of_(start, room.data())));
  }

 private:
  std::unique_ptr<Layout> inner_;
  decltype(Envelope::payload) payload_of_;
  Nesting nesting_;
  std::optional<size_t> payload_;
  bool continues_within_;
};

Request without_fields(Request request) {
  request.fields.clear();
  request.needs_message = false;
  return request;
}

// The field of the payload that stands for one of the envelope, if its first lines have one.
std::optional<FieldRef> counterpart(const FieldRef& field, const Layout& payload) {
  const auto has = [&](std::string_view name) { return std::ranges::contains(payload.names, name); };
  if (field.is_time()) {
    return std::ranges::any_of(payload.type->time_names, has) ? std::optional(field) : std::nullopt;
  }
  const auto message = std::ranges::find_if(payload.type->message_names, has);
  if (field.name == "message" && message != payload.type->message_names.end()) {
    return FieldRef{.name = std::string(*message)};
  }
  return has(field.name) ? std::optional(field) : std::nullopt;
}

Nesting share_out(const Envelope& envelope, const PayloadLayout& payload_layout, const Request& request) {
  Nesting nesting{without_fields(request), without_fields(request)};
  const std::vector<std::string> own = envelope.layout(nesting.outer)->names;
  std::optional<std::unique_ptr<Layout>> listing;
  for (const FieldRef& field : request.fields) {
    FieldSource& source = nesting.sources.emplace_back();
    const std::string_view name = field.is_time() ? "time" : std::string_view(field.name);
    if (field.number == 0 && !std::ranges::contains(own, name)) {
      source.inner = column_for(field, nesting.inner);
      continue;
    }
    source.outer = column_for(field, nesting.outer);
    if (!std::ranges::contains(envelope.yielded, name)) continue;
    if (!listing) listing = payload_layout(without_fields(request), Demand::most);
    if (const auto inner = *listing ? counterpart(field, **listing) : std::nullopt) {
      source.inner = column_for(*inner, nesting.inner);
    }
  }
  return nesting;
}

}  // namespace

OwnedHead payloads_of(const Envelope& envelope, const Head& head) {
  std::string payloads;
  std::string room;
  visit_log_lines(*head.lines(), [&](std::string_view line) {
    room.resize(std::max(room.size(), line.size() + kPadding));
    (payloads += without_line_end(envelope.payload(line, room.data()))) += '\n';
    return true;
  });
  OwnedHead inner(std::move(payloads), head);
  inner.end = HeadEnd::end;
  ++inner.depth;
  return inner;
}

std::unique_ptr<Layout> nested_layout(const Envelope& envelope, const PayloadLayout& payload_layout,
                                      const Request& request) {
  Nesting nesting = share_out(envelope, payload_layout, request);
  std::unique_ptr<Layout> inner;
  if (request.fields.empty() || !nesting.inner.fields.empty()) {
    inner = payload_layout(nesting.inner, nesting.needs_inner() ? Demand::some : Demand::most);
  }
  // Where a field is in neither, the envelope's layout says so.
  if (!inner) return envelope.layout(request);

  // Pairs may stand anywhere in a header, and their parser passes over the words between them.
  std::optional<size_t> payload;
  if (envelope.is_wrapper || inner->type->format() != Format::logfmt) {
    payload = column_for({.name = std::string(envelope.payload_name)}, nesting.outer);
  }
  std::unique_ptr<Layout> outer = envelope.layout(nesting.outer);
  return std::make_unique<NestedLayout>(std::move(outer), std::move(inner), envelope, std::move(nesting),
                                        payload);
}

}  // namespace tallyho::formats
