#include "formats/wrappers/rejoin.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/lines.hpp"
#include "formats/strings.hpp"
#include "formats/wrappers/docker.hpp"
#include "formats/wrappers/prefixes.hpp"
#include "text/literal.hpp"

namespace tallyho::formats {
namespace {

std::optional<Fragment> cri_fragment(std::string_view line) {
  PrefixParts parts;
  if (!CriPrefix::split(line, parts)) return std::nullopt;
  const std::string_view stream = parts[1];
  return Fragment{parts[0], stream == "stderr", end_of(stream)[1] == 'P'};
}

std::optional<Fragment> docker_fragment(std::string_view line) {
  const std::optional<std::string_view> log = docker_member(line, R"("log")");
  if (!log || !line.contains('}')) return std::nullopt;
  const bool is_whole = log->ends_with('n') && is_escaped(log->data(), &log->back());
  return Fragment{*log, docker_member(line, R"("stream")") == "stderr", !is_whole};
}

// Moves the payload of one line to the front of that of a later one, and makes a blank line of the first. The
// lines between them move forward. Returns where the later line and its payload start then.
std::pair<char*, char*> move_payload(std::span<char> line, std::string_view payload, char* later_line,
                                     char* later_payload) {
  char* const begin = line.data() + (payload.data() - line.data());
  char* const end = begin + payload.size();
  char* const blank_end = line.data() + line.size() - payload.size();
  std::rotate(begin, end, later_payload);
  std::fill(line.data(), blank_end, ' ');
  return {later_line - payload.size(), later_payload - payload.size()};
}

class RejoiningCutter final : public input::Cutter {
 public:
  explicit RejoiningCutter(const Splitting& splitting) : splitting_(splitting) {}

  size_t cut(std::string_view fresh) override {
    const size_t end = Cutter::cut(fresh);
    if (end == std::string_view::npos) {
      keep(fresh);
      return end;
    }
    size_t cut = std::string_view::npos;
    size_t at = fresh.find('\n') + 1;
    keep(fresh.substr(0, at - 1));
    if (follow(take_unfinished())) cut = at;
    if (cut == at && !splitting_.may_have_partial(fresh.substr(at, end - at))) cut = at = end;
    while (at < end) {
      const size_t line_end = fresh.find('\n', at);
      if (follow(fresh.substr(at, line_end - at))) cut = line_end + 1;
      at = line_end + 1;
    }
    unfinished_.clear();
    keep(fresh.substr(end));
    return cut;
  }

  void mend(std::span<char> chunk) override {
    if (chunks_to_mend_ == 0) return;
    --chunks_to_mend_;
    std::array<Open, 2> streams;
    char* const end = chunk.data() + chunk.size();
    size_t number = 0;
    for (char *line = chunk.data(), *line_end = nullptr; line < end; line = line_end + 1, ++number) {
      line_end = std::ranges::find(line, end, '\n');
      std::optional<Fragment> fragment = read({line, line_end});
      if (!fragment) continue;
      Open& open = streams[fragment->is_error_stream ? 1 : 0];
      if (!open.line.empty() && number - open.number <= kMostLinesApart) {
        join(open, streams[fragment->is_error_stream ? 0 : 1], line, *fragment);
      }
      open = fragment->is_partial ? Open{{line, line_end}, fragment->payload, number} : Open();
    }
  }

 private:
  // A stream that stays silent for longer has ended within its line.
  static constexpr size_t kMostLinesApart = 64;
  // Both ends of a line tell whether it is partial.
  static constexpr size_t kKeptOfEachEnd = 1024;

  struct Open {
    std::span<char> line;
    std::string_view payload;
    size_t number = 0;
  };

  static void join(const Open& open, Open& other, char*& line, Fragment& fragment) {
    const size_t moved = open.payload.size();
    const auto [new_line, new_payload] =
        move_payload(open.line, open.payload, line, line + (fragment.payload.data() - line));
    line = new_line;
    fragment.payload = {new_payload, moved + fragment.payload.size()};
    if (other.line.empty() || other.line.data() < open.line.data()) return;
    other.line = {other.line.data() - moved, other.line.size()};
    other.payload = {other.payload.data() - moved, other.payload.size()};
  }

  std::optional<Fragment> read(std::string_view line) const {
    return splitting_.fragment(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
  }

  bool is_open() const { return lines_to_wait_[0] != 0 || lines_to_wait_[1] != 0; }

  // Takes the next line, and returns whether a chunk may end behind it.
  bool follow(std::string_view line) {
    for (size_t& lines : lines_to_wait_) lines -= lines != 0 ? 1 : 0;
    if (const std::optional<Fragment> fragment = read(line)) {
      lines_to_wait_[fragment->is_error_stream ? 1 : 0] = fragment->is_partial ? kMostLinesApart : 0;
      if (fragment->is_partial) chunks_to_mend_ = 2;
    }
    return !is_open();
  }

  // Of a long line it keeps the two ends, with a space in place of the middle.
  void keep(std::string_view text) {
    const size_t front = std::min(text.size(), kKeptOfEachEnd - std::min(kKeptOfEachEnd, unfinished_.size()));
    unfinished_ += text.substr(0, front);
    text.remove_prefix(front);
    unfinished_ += text.substr(text.size() - std::min(text.size(), kKeptOfEachEnd + 1));
    if (unfinished_.size() <= 2 * kKeptOfEachEnd) return;
    // Neither side of the gap may start within an escape.
    const size_t back = std::min(unfinished_.find_first_not_of("\\\"", unfinished_.size() - kKeptOfEachEnd),
                                 unfinished_.size());
    unfinished_.replace(kKeptOfEachEnd, back - kKeptOfEachEnd, " ");
  }

  std::string_view take_unfinished() {
    const size_t size = unfinished_.size();
    return std::string_view(unfinished_.append(kPadding, '\0')).substr(0, size);
  }

  const Splitting& splitting_;
  std::array<size_t, 2> lines_to_wait_{};  // For each stream, while it has a partial line.
  unsigned chunks_to_mend_ = 0;  // A partial line that it has seen is in the next chunk, or the one after.
  std::string unfinished_;       // The line that began in an earlier piece.
};

}  // namespace

const Splitting kCriSplitting{cri_fragment, [](std::string_view lines) {
                                return text::find_literal(lines, " P ", 0) != std::string_view::npos;
                              }};

const Splitting kDockerSplitting{docker_fragment, [](std::string_view lines) {
                                   return text::count_literal(lines, R"(\n")") != count_line_breaks(lines);
                                 }};

std::unique_ptr<input::Cutter> rejoining_cutter(const Splitting& splitting) {
  return std::make_unique<RejoiningCutter>(splitting);
}

}  // namespace tallyho::formats
