// All variants of the access log share only the middle of a line: [TIME] "REQUEST" STATUS. Servers escape
// every quote that a client sends, so the quotes are found first, and the rest is read outward from them as
// far as the query needs.
#include "formats/access/access.hpp"

#include <array>

#include "base/simd.hpp"
#include "formats/access/client.hpp"
#include "formats/access/log_format.hpp"
#include "formats/access/names.hpp"
#include "formats/access/value_starts.hpp"
#include "formats/log_parser.hpp"
#define HWY_TARGET_INCLUDE "formats/access/access.cpp"
#include <hwy/foreach_target.h>

#include "formats/search-inl.hpp"

#ifndef TALLYHO_FORMATS_ACCESS_SCALAR
#define TALLYHO_FORMATS_ACCESS_SCALAR
namespace tallyho::formats {
namespace {

enum class AccessVariable { vhost, ip, user, time, request, status, bytes, referer, agent };

// Where the time and the request are, in a line that parses.
struct Anchors {
  const char* time;
  const char* time_end;
  const char* request;
  const char* request_end;  // Its closing quote, which a space and the status follow.

  const char* status() const { return request_end + 2; }
  // A status has three digits, unless it is "-" or "0".
  size_t status_size() const { return is_digit(status()[1]) ? 3 : 1; }
};

// Finds a time of any form, in brackets or not, that ends shortly before `quote`.
[[gnu::noinline]] bool find_any_time(const char* line, const char* quote, Anchors& anchors) {
  constexpr ptrdiff_t kReach = 64;
  std::string_view time = without_outer({quote - std::min(quote - line, kReach), quote}, " ");
  const bool bracketed = time.ends_with(']');
  time.remove_suffix(bracketed ? 1 : 0);
  time.remove_prefix(time.rfind(bracketed ? '[' : ' ') + 1);
  anchors.time = time.data();
  anchors.time_end = end_of(time);
  return starts_with_log_time(anchors.time, anchors.time_end);
}

inline bool find_time(const char* line, const char* quote, Anchors& anchors) {
  constexpr ptrdiff_t kUsual = sizeof "[10/Oct/2000:13:55:36 -0700] " - 1;
  if (quote - line >= kUsual && quote[-kUsual] == '[' && quote[-8] == ' ' && quote[-2] == ']' &&
      starts_with_log_time(quote - kUsual + 1, quote)) [[likely]] {
    anchors.time = quote - kUsual + 1;
    anchors.time_end = quote - 2;
    return true;
  }
  return find_any_time(line, quote, anchors);
}

}  // namespace
}  // namespace tallyho::formats
#endif

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

HWY_INLINE bool find_anchors(std::string_view line, bool needs_status, Anchors& anchors) {
  const char* const end = end_of(line);
  const char* quote = find_byte<2>(line.data(), end, '"');
  while (HWY_UNLIKELY(quote != end && !find_time(line.data(), quote, anchors))) {
    quote = find_byte(quote + 1, end, '"');
  }
  if (quote == end) return false;
  anchors.request = quote + 1;
  do {  // Old servers leave a quote within a URL as it is.
    quote = find_closing_quote(quote + 1, end);
    if (end - quote < 2) return false;
  } while (HWY_UNLIKELY(quote[1] != ' '));
  anchors.request_end = quote;
  if (HWY_LIKELY(starts_with_status(anchors.status(), end))) return true;
  const std::string_view tail(anchors.status(), end);
  return !needs_status && (tail.starts_with("- ") || tail.starts_with("0 "));
}

bool has_anchors(std::string_view line) {
  Anchors anchors{};
  return find_anchors(line, true, anchors);
}

std::string_view find_tail(std::string_view line) {
  Anchors anchors{};
  return find_anchors(line, false, anchors) ? std::string_view(anchors.status(), end_of(line)) : kMissing;
}

HWY_INLINE Client client_of(std::string_view line, const Anchors& anchors) {
  const char* const end = anchors.time - (anchors.time != line.data() && anchors.time[-1] == '[' ? 1 : 0);
  // Most lines start with "ADDRESS - - " or "VHOST ADDRESS - - ".
  constexpr std::string_view kNobody = " - - ";
  const size_t size = static_cast<size_t>(end - line.data()) - kNobody.size();
  if (HWY_LIKELY(size < Window::kSize && std::memcmp(&line[size], kNobody.data(), kNobody.size()) == 0)) {
    const Window window(line.data());
    const uint64_t spaces = window.equal(' ', ',', '"') & first_bits(size);
    const std::string_view user(end - 2, 1);
    if (size > 0 && spaces == 0) return {kMissing, {line.data(), size}, user};
    const auto space = static_cast<size_t>(std::countr_zero(spaces));
    if (std::has_single_bit(spaces) && space > 0 && line[space] == ' ' && line[space + 1] >= '0' &&
        line[space + 1] != '[') {
      return {{line.data(), space}, {&line[space + 1], &line[size]}, user};
    }
  }
  return split_client({line.data(), end});
}

HWY_INLINE std::string_view bytes_after(std::string_view status, const char* end) {
  const char* const start = end_of(status) + 1;
  if (start >= end || start[-1] != ' ' || !(is_digit(*start) || *start == '-')) return kMissing;
  return {start, find_byte(start, end, ' ')};
}

// The quoted field that follows `previous`, which ends `gap` bytes before its quote. The line may end before
// its closing quote.
HWY_INLINE std::string_view quoted_after(std::string_view previous, ptrdiff_t gap, const char* end) {
  if (is_missing(previous) || end - end_of(previous) <= gap || end_of(previous)[gap] != '"') return kMissing;
  const char* const start = end_of(previous) + gap + 1;
  return {start, find_closing_quote(start, end)};
}

template <AccessVariable kVariable>
HWY_INLINE std::string_view value_of(std::string_view line, const Anchors& anchors) {
  using enum AccessVariable;
  if constexpr (kVariable == vhost) return client_of(line, anchors).vhost;
  if constexpr (kVariable == ip) return client_of(line, anchors).addresses;
  if constexpr (kVariable == user) return client_of(line, anchors).user;
  if constexpr (kVariable == time) return {anchors.time, anchors.time_end};
  if constexpr (kVariable == request) return {anchors.request, anchors.request_end};
  if constexpr (kVariable == status) return {anchors.status(), anchors.status_size()};
  if constexpr (kVariable == bytes) return bytes_after(value_of<status>(line, anchors), end_of(line));
  if constexpr (kVariable == referer) return quoted_after(value_of<bytes>(line, anchors), 1, end_of(line));
  if constexpr (kVariable == agent) return quoted_after(value_of<referer>(line, anchors), 2, end_of(line));
}

template <AccessVariable kVariable>
void fill_column(const RecordBatch& batch, const Anchors* anchors, Column& column) {
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const bool parsed = batch.verdicts[i] == Verdict::parsed;
    column[i] = HWY_LIKELY(parsed) ? value_of<kVariable>(batch.records[i], anchors[i]) : kMissing;
  }
}

// `tails` is null for a plain access log.
void parse_access(RecordBatch& batch, std::span<const Derivation> derivations, Column* tails,
                  Arena& scratch) {
  using enum AccessVariable;
  static constexpr std::array kFillers{fill_column<vhost>, fill_column<ip>,      fill_column<user>,
                                       fill_column<time>,  fill_column<request>, fill_column<status>,
                                       fill_column<bytes>, fill_column<referer>, fill_column<agent>};
  std::array<Anchors, kBatchSize> anchors;
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const bool parsed = find_anchors(batch.records[i], tails == nullptr, anchors[i]);
    batch.verdicts[i] = parsed ? Verdict::parsed : Verdict::bad;
  }
  for (size_t i = 0; tails != nullptr && i < batch.size; ++i) {
    const bool parsed = batch.verdicts[i] == Verdict::parsed;
    (*tails)[i] = parsed ? std::string_view(anchors[i].status(), end_of(batch.records[i])) : kMissing;
  }
  for (const Derivation& field : derivations) {
    Column& column = batch.columns[field.column];
    kFillers[field.variable](batch, anchors.data(), column);
    if (AccessVariable(field.variable) == ip) {
      take_part(FieldPart::address, {column.data(), batch.size}, scratch);
    }
    field.apply(batch, scratch);
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

class AccessParser : public LogParser {
 public:
  AccessParser(const FormatType& type, const Request& request)
      : LogParser(request), derivations_(derive_fields(type, request, access_variables())) {}

 private:
  void parse_names(RecordBatch& batch, Arena& scratch) override {
    TALLYHO_DISPATCH(parse_access)(batch, derivations_, nullptr, scratch);
  }

  std::vector<Derivation> derivations_;
};

}  // namespace

bool is_access_line(std::string_view line) { return TALLYHO_DISPATCH(has_anchors)(line); }

std::vector<std::string> access_variables() {
  return {"vhost", "ip", "user", "time", "request", "status", "bytes", "referer", "agent"};
}

std::string_view access_tail(std::string_view line) { return TALLYHO_DISPATCH(find_tail)(line); }

void parse_access_fronts(RecordBatch& batch, std::span<const Derivation> fields, Column& tails,
                         Arena& scratch) {
  TALLYHO_DISPATCH(parse_access)(batch, fields, &tails, scratch);
}

std::unique_ptr<Layout> access_layout(const FormatType& type, const Request& request, const Head& /*head*/) {
  if (!request.reading.log_format.empty()) {
    std::unique_ptr<Layout> layout = log_format_layout(type, request, request.reading.log_format);
    layout->format = "log-format";
    return layout;
  }
  auto layout = std::make_unique<PrototypeLayout<AccessParser>>(type, AccessParser(type, request));
  layout->style.has_request_names = true;
  if (request.fields.empty()) layout->names = derivable_names(access_variables());
  return layout;
}

}  // namespace tallyho::formats
#endif
