#include "formats/wrappers/prefixes.hpp"

#include <bit>

#include "formats/log_parser.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// The place of the first such byte from `from` on in padded text, or its size. Prefixes are so short that a
// word at a time beats a call.
[[gnu::always_inline]] inline size_t find_near(std::string_view text, char byte, size_t from) {
  constexpr uint64_t kEach = 0x0101'0101'0101'0101;
  for (; from < text.size(); from += 8) {
    const uint64_t bytes = load<uint64_t>(text.data() + from) ^ static_cast<uint8_t>(byte) * kEach;
    if (const uint64_t zeros = (bytes - kEach) & ~bytes & 0x80 * kEach) {
      return std::min(from + static_cast<size_t>(std::countr_zero(zeros)) / 8, text.size());
    }
  }
  return text.size();
}

// What follows the space at `at`, if there is one.
std::string_view behind_space(std::string_view line, size_t at) {
  return {line.data() + std::min(at + 1, line.size()), end_of(line)};
}

template <class Prefix>
class PrefixParser final : public LogParser {
 public:
  explicit PrefixParser(const Request& request) : LogParser(request) {
    for (size_t column = 0; column < request.fields.size(); ++column) {
      const FieldRef& field = request.fields[column];
      const auto name = std::ranges::find(Prefix::kNames, field.is_time() ? "time" : field.name);
      if (name != Prefix::kNames.end()) {
        wanted_.push_back({static_cast<size_t>(name - Prefix::kNames.begin()), column});
      }
    }
  }

 private:
  struct Wanted {
    size_t part;
    size_t column;
  };

  [[gnu::flatten]] void parse_names(RecordBatch& batch, Arena& /*scratch*/) override {
    for (size_t row = 0, rows = batch.size; row < rows; ++row) {
      PrefixParts parts{kMissing, kMissing, kMissing};
      batch.verdicts[row] = Prefix::split(batch.records[row], parts) ? Verdict::parsed : Verdict::bad;
      // With constant indexes, the parts stay in registers.
      const auto [log, second, third] = parts;
      for (const auto& [part, column] : wanted_) {
        const std::string_view value = part == 0 ? log : part == 1 ? second : third;
        batch.columns[column][row] = {value.data(), value.size()};
      }
    }
  }

  std::vector<Wanted> wanted_;
};

}  // namespace

bool TimestampPrefix::split(std::string_view line, PrefixParts& parts) {
  constexpr size_t kShortest = sizeof "2024-01-01T00:00:01Z" - 1;
  if (line.size() < kShortest || line[4] != '-' || line[10] != 'T' || line[16] != ':') return false;
  const size_t size = find_near(line, ' ', kShortest);
  if (line[size - 1] != 'Z' && line[size - 3] != ':') return false;
  parts[0] = behind_space(line, size);
  parts[1] = {line.data(), size};
  return true;
}

bool CriPrefix::split(std::string_view line, PrefixParts& parts) {
  constexpr size_t kStreamAndTag = sizeof "stdout F" - 1;
  if (!TimestampPrefix::split(line, parts) || parts[0].size() < kStreamAndTag) return false;
  const std::string_view rest = parts[0];
  const std::string_view stream(rest.data(), 7);
  const bool is_tagged =
      (rest[7] == 'F' || rest[7] == 'P') && (rest.size() == kStreamAndTag || rest[8] == ' ');
  parts = {behind_space(rest, kStreamAndTag), stream.substr(0, 6), parts[1]};
  return is_tagged && (stream == "stdout " || stream == "stderr ");
}

bool ComposePrefix::split(std::string_view line, PrefixParts& parts) {
  const size_t size = find_near(line, ' ', 0);
  size_t bar = size;
  while (bar < line.size() && line[bar] == ' ') ++bar;
  if (size == 0 || bar == line.size() || line[bar] != '|' ||
      (bar + 1 < line.size() && line[bar + 1] != ' ')) {
    return false;
  }
  parts[0] = behind_space(line, bar + 1);
  parts[1] = {line.data(), size};
  return true;
}

bool KubectlPrefix::split(std::string_view line, PrefixParts& parts) {
  constexpr std::string_view kStart = "[pod/";
  if (!line.starts_with(kStart)) return false;
  const size_t slash = find_near(line, '/', kStart.size());
  const size_t close = find_near(line, ']', slash);
  if (close == line.size()) return false;
  parts = {
      behind_space(line, close + 1), {&line[kStart.size()], &line[slash]}, {&line[slash + 1], &line[close]}};
  return true;
}

template <class Prefix>
std::unique_ptr<Layout> prefix_layout(const Request& request) {
  auto layout = std::make_unique<PrototypeLayout<PrefixParser<Prefix>>>(type_of(Format::text),
                                                                        PrefixParser<Prefix>(request));
  layout->names.assign(Prefix::kNames.begin(), Prefix::kNames.end());
  return layout;
}

template std::unique_ptr<Layout> prefix_layout<CriPrefix>(const Request&);
template std::unique_ptr<Layout> prefix_layout<TimestampPrefix>(const Request&);
template std::unique_ptr<Layout> prefix_layout<ComposePrefix>(const Request&);
template std::unique_ptr<Layout> prefix_layout<KubectlPrefix>(const Request&);

}  // namespace tallyho::formats
