#include "saved/format.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "base/varint.hpp"
#include "formats/format_type.hpp"
#include "measures/measure_type.hpp"
#include "tallyho/saved.hpp"

namespace tallyho::saved {
namespace {

// The members of each record in the order that the format has them, for both directions.
//
// What version 3 added is `tagged`: it follows its tag, and is left out where it equals T{}. So that value
// must mean what older versions meant. A record's tags ascend, and none is ever used again.
void members(auto& visit, Replacement& r) { visit(r.pattern, r.text); }
void members(auto& visit, Measure& m) { visit(m.kind, m.field, m.percent); }
void members(auto& visit, Reading& r) { visit(r.format, r.delimiter, r.log_format, r.encoding, r.header); }
void members(auto& visit, Filters& f) { visit(f.grep, f.exclude, f.where, f.since, f.until); }
void members(auto& visit, Order& o) { visit(o.top, o.sort, o.reverse, o.min_count); }
void members(auto& visit, Shard& s) { visit(s.count, s.number); }
void members(auto& visit, ShardSet& s) { visit(s.steps, s.seal); }

void members(auto& visit, Subject& s) {
  Query& q = s.query;
  visit(q.keys, q.split, q.ngrams, q.regex, q.replacements, q.ignore_case, q.measures, q.per, q.every,
        q.time);
  visit(q.reading, q.filters, s.leaders);
  if (s.leaders) visit(s.compared, q.order);
  visit.tagged(1, q.patterns);
  visit.tagged(2, q.like);
  visit.tagged(3, q.message);
  visit.tagged(4, q.reading.time_format);
  visit.tagged(5, q.vs_before);
  visit.tagged(6, q.each);
  visit.tagged(7, s.fields);
  visit.tagged(10, q.stop);
  visit.tagged(11, q.all_matches);
}

void members(auto& visit, TimeRange& r) { visit(r.earliest, r.latest); }
void members(auto& visit, FilterTotals& f) { visit(f.tested, f.kept, f.readable, f.unreadable, f.samples); }
void members(auto& visit, TimeSplit& s) { visit(s.before, s.times); }
void members(auto& visit, KindsMet::Entry& k) { visit(k.field, k.kind); }

void members(auto& visit, Trailer& t) {
  Totals& s = t.totals;
  visit(t.manifest.blocks, t.manifest.checksum_sum);
  visit(s.records, s.skipped, s.passed_over, s.counted, s.fields_seen, s.first_problem, s.notes, s.names);
  visit.version(t.version);
  if (t.version < 2) return;
  visit(s.invalid_bytes, s.filters, s.times, s.times_removed);
  visit(t.lineage.shards, t.lineage.earlier);
  visit.tagged(1, s.kinds.entries);
  visit.tagged(2, s.rates);
  visit.tagged(3, s.split);
}

constexpr uint64_t largest(Split /*type*/) { return static_cast<uint64_t>(Split::words); }
constexpr uint64_t largest(int64_t /*type*/) { return UINT64_MAX; }
constexpr uint64_t largest(std::unsigned_integral auto type) {
  return std::numeric_limits<decltype(type)>::max();
}

class Encoder {
 public:
  void operator()(auto&... values) { (put(values), ...); }

  // A record of version 1 ends where later ones state their version.
  void version(uint8_t version) {
    if (version > 1) put_number(version);
  }

  template <class T>
  void tagged(uint8_t tag, T& value) {
    T unset{};
    if (bytes_of(value) != bytes_of(unset)) (*this)(tag, value);
  }

  static std::string bytes_of(auto& value) {
    Encoder encoder;
    encoder(value);
    return std::move(encoder.bytes_);
  }

 private:
  void put_number(uint64_t number) {
    std::array<char, kLongestVarint> digits;
    bytes_.append(digits.data(), write_varint(digits.data(), number));
  }

  void put(std::chrono::seconds span) { put_number(static_cast<uint64_t>(span.count())); }

  void put(Measure::Kind kind) { put_number(type_of(kind).saved_id); }
  void put(Format format) { put_number(formats::type_of(format).saved_id); }

  void put(std::string& text) {
    put_number(text.size());
    bytes_ += text;
  }

  template <class T>
  void put(std::optional<T>& value) {
    put_number(value ? 1 : 0);
    if (value) put(*value);
  }

  template <class T>
  void put(std::vector<T>& values) {
    put_number(values.size());
    for (T& value : values) put(value);
  }

  template <class Key, class T>
  void put(std::map<Key, T>& values) {
    put_number(values.size());
    for (std::pair<Key, T> each : values) (*this)(each.first, each.second);
  }

  template <class T>
  void put(T& value) {
    if constexpr (std::is_class_v<T>) {
      members(*this, value);
    } else {
      put_number(static_cast<uint64_t>(value));
    }
  }

  std::string bytes_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view padded) : left_(padded) {}

  void operator()(auto&... values) { (get(values), ...); }
  bool at_end() const { return left_.empty(); }

  void version(uint8_t& version) { version = at_end() ? 1 : static_cast<uint8_t>(number(kVersion)); }

  void tagged(uint8_t tag, auto& value) {
    if (left_.starts_with(static_cast<char>(tag))) (*this)(tag, value);
  }

 private:
  uint64_t number(uint64_t most) {
    const char* next = left_.data();
    const uint64_t value = read_varint(next);
    if (next > left_.data() + left_.size() || value > most) throw Malformed();
    left_.remove_prefix(static_cast<size_t>(next - left_.data()));
    return value;
  }

  void get(std::chrono::seconds& span) { span = std::chrono::seconds(number(uint64_t{1} << 40)); }

  void get(Measure::Kind& kind) { kind = row_with_next_id(measure_types()).kind; }
  void get(Format& format) { format = row_with_next_id(formats::format_types()).format(); }

  // Of a table whose rows have a saved_id.
  template <class Row>
  const Row& row_with_next_id(std::span<const Row> table) {
    const auto row = std::ranges::find(table, number(UINT8_MAX), &Row::saved_id);
    if (row == table.end()) throw Malformed();
    return *row;
  }

  void get(std::string& text) {
    const uint64_t size = number(UINT64_MAX);
    if (size > left_.size()) throw Malformed();
    text = left_.substr(0, size);
    left_.remove_prefix(size);
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (number(1) == 1) get(value.emplace());
  }

  template <class T>
  void get(std::vector<T>& values) {
    for (uint64_t count = number(left_.size()); count > 0; --count) get(values.emplace_back());
  }

  template <class Key, class T>
  void get(std::map<Key, T>& values) {
    for (uint64_t count = number(left_.size()); count > 0; --count) {
      Key key;
      get(key);
      get(values[key]);
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>) {
      members(*this, value);
    } else {
      value = static_cast<T>(number(largest(T{})));
    }
  }

  std::string_view left_;
};

template <class Record>
Record decoded(std::string_view payload) {
  Record record;
  Decoder decoder(payload);
  decoder(record);
  if (!decoder.at_end()) throw Malformed();
  return record;
}

}  // namespace

std::string encode(Subject subject) { return Encoder::bytes_of(subject); }
std::string encode(Trailer trailer) { return Encoder::bytes_of(trailer); }
Subject decode_subject(std::string_view payload) { return decoded<Subject>(payload); }
Trailer decode_trailer(std::string_view payload) { return decoded<Trailer>(payload); }

Query essence(Query query) {
  query.order = {};
  query.reading.strict = false;
  query.reading.encoding.clear();
  query.filters.now.clear();
  query.filters.started.clear();
  return query;
}

std::string differences(const Query& a, const Query& b) {
  std::string options;
  const auto compare = [&](std::string_view option, const auto& one, const auto& other) {
    if (one != other) (options += options.empty() ? "" : ", ") += option;
  };
  compare("-k", a.keys, b.keys);
  compare("--each", a.each, b.each);
  compare("--words or --tokens", a.split, b.split);
  compare("--ngrams", a.ngrams, b.ngrams);
  compare("-e", a.regex, b.regex);
  compare("--all-matches", a.all_matches, b.all_matches);
  compare("--stop", a.stop, b.stop);
  compare("--patterns", a.patterns, b.patterns);
  compare("--like", a.like, b.like);
  compare("--message", a.message, b.message);
  compare("--replace", a.replacements, b.replacements);
  compare("-i", a.ignore_case, b.ignore_case);
  compare("the measures", a.measures, b.measures);
  compare("--per", a.per, b.per);
  compare("--every", a.every, b.every);
  compare("--time", a.time, b.time);
  compare("--format", a.reading.format, b.reading.format);
  compare("-d", a.reading.delimiter, b.reading.delimiter);
  compare("--log-format", a.reading.log_format, b.reading.log_format);
  compare("--time-format", a.reading.time_format, b.reading.time_format);
  compare("--no-header", a.reading.header, b.reading.header);
  compare("-g", a.filters.grep, b.filters.grep);
  compare("-v", a.filters.exclude, b.filters.exclude);
  compare("-w", a.filters.where, b.filters.where);
  compare("--since", a.filters.since, b.filters.since);
  compare("--until", a.filters.until, b.filters.until);
  compare("--vs-before", a.vs_before, b.vs_before);
  return options;
}

}  // namespace tallyho::saved

bool tallyho::takes_saved_query(const Query& query) { return saved::essence(query) == Query{}; }
