// Writes a benchmark input to standard output. The same arguments give the same bytes.
//
//   tallyho-generator SHAPE SEED KEYS BYTES LINES
//
// It stops after the line that reaches BYTES or LINES. KEYS is the size of the vocabulary.
#include <cstdio>
#include <exception>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include "application.hpp"
#include "random.hpp"
#include "text.hpp"
#include "traffic.hpp"

namespace bench {
namespace {

struct Job {
  Random random;
  uint64_t keys, bytes, lines;
};

struct Position {
  uint64_t line;
  double progress;  // From 0 to 1.
};

template <class PutLine>
void write_lines(const Job& job, PutLine put_line) {
  std::string out;
  uint64_t written = 0;
  const auto flush = [&] {
    if (std::fwrite(out.data(), 1, out.size(), stdout) != out.size() || std::fflush(stdout) != 0) {
      throw std::runtime_error("cannot write the output");
    }
    written += out.size();
    out.clear();
  };
  const auto share = [](uint64_t part, uint64_t all) {
    return static_cast<double>(part) / static_cast<double>(all);
  };
  for (uint64_t line = 0; line < job.lines && written + out.size() < job.bytes; ++line) {
    put_line(out, Position{line, std::max(share(line, job.lines), share(written + out.size(), job.bytes))});
    out += '\n';
    if (out.size() >= 1 << 18) flush();
  }
  flush();
}

// Lines of `least` to `most` words, whose ranks `choose` draws.
template <class Choose>
void write_words(Job job, uint64_t least, uint64_t most, Choose choose) {
  const Vocabulary words(job.random.fork(0));
  write_lines(job, [&](std::string& out, Position) {
    for (uint64_t left = job.random.between(least, most); left > 0; --left) {
      words.put_word(out, choose(job.random));
      if (left > 1) out += ' ';
    }
  });
}

// Every key once, in a scattered order, then repeats that favour a few of them.
void write_urls(Job job) {
  const Vocabulary words(job.random.fork(0));
  const Zipf popular(job.keys);
  write_lines(job, [&](std::string& out, Position at) {
    const bool fresh = at.line % 2 == 0 && at.line / 2 < job.keys;
    const uint64_t repeated = job.random.percent(10) ? popular(job.random) : job.random.below(job.keys);
    out += "https://a.example/";
    words.put_word(out, fresh ? at.line / 2 : repeated);
  });
}

void write_application(Job job) {
  Application application(job.random, job.keys);
  write_lines(job, [&](std::string& out, Position at) { application.put_line(out, at.progress); });
}

using Shape = std::function<void(Job)>;
using PutRequest = void (*)(std::string&, const Request&);
using PutUrl = void (*)(std::string&, std::string_view usual, Position);

void usual_url(std::string& out, std::string_view usual, Position /*at*/) { out += usual; }

Shape requests(PutRequest put_request, PutUrl put_url = usual_url, const std::string& header = "") {
  return [=](Job job) {
    Traffic traffic(job.random, job.keys);
    std::string url;
    write_lines(job, [&](std::string& out, Position at) {
      if (at.line == 0 && !header.empty()) put(out, header, "\n");
      Request request = traffic.next(at.progress);
      url.clear();
      put_url(url, request.url, at);
      request.url = url;
      put_request(out, request);
    });
  };
}

// The rest are the odd shapes, which nothing is tuned to.

void one_url(std::string& out, std::string_view /*usual*/, Position /*at*/) { out += "/index.html"; }

void distinct_url(std::string& out, std::string_view usual, Position at) {
  put(out, "/", Digits{Random(at.line).next(), 16, 16}, usual);
}

void sorted_url(std::string& out, std::string_view /*usual*/, Position at) {
  put(out, "/item/", Digits{at.line / 7, 10});
}

void long_url(std::string& out, std::string_view usual, Position /*at*/) {
  while (out.size() < 2000) out += usual;
}

void prefixed_url(std::string& out, std::string_view usual, Position /*at*/) {
  for (int i = 0; i < 8; ++i) out += "/the/same/long/way/down";
  out += usual;
}

void cyrillic_url(std::string& out, std::string_view usual, Position /*at*/) {
  static constexpr std::string_view kLetters = "абвгдежзийклмнопрстуфхЦЧШЩ";
  for (const char c : usual) {
    const bool letter = c >= 'a' && c <= 'z';
    out += letter ? kLetters.substr(2 * static_cast<size_t>(c - 'a'), 2) : std::string_view(&c, 1);
  }
}

void put_crlf(std::string& out, const Request& request) {
  put_combined(out, request);
  out += '\r';
}

// About a third of the lines are cut short of the request.
void put_damaged(std::string& out, const Request& request) {
  const size_t start = out.size();
  put_combined(out, request);
  if (request.milliseconds % 3 == 0) out.resize(start + 10 + request.bytes % 20);
}

constexpr uint64_t kExtraColumns = 192;

std::string wide_header() {
  std::string header;
  for (uint64_t column = 0; column < kExtraColumns; ++column) put(header, "c", column, ",");
  return header += kCsvHeader;
}

void put_wide_csv(std::string& out, const Request& request) {
  for (uint64_t column = 0; column < kExtraColumns; ++column) put(out, request.bytes % (column * 9 + 1), ",");
  put_csv(out, request);
}

void put_deep_json(std::string& out, const Request& request) {
  constexpr uint64_t kDepth = 8;
  for (uint64_t level = 0; level < kDepth; ++level) {
    put(out, R"({"tags":[{"uri":)", level, R"(},"\""],"in":)");
  }
  put_json(out, request);
  out.append(kDepth, '}');
}

std::map<std::string, Shape> shapes() {
  return {
      {"zipf", [](Job job) { write_words(job, 1, 1, Zipf(job.keys)); }},
      {"flat",
       [](Job job) { write_words(job, 1, 1, [&](Random& random) { return random.below(job.keys); }); }},
      {"prose", [](Job job) { write_words(job, 3, 11, Zipf(job.keys)); }},
      {"urls", write_urls},
      {"app", write_application},
      {"log", requests(put_combined)},
      {"json", requests(put_json)},
      {"csv", requests(put_csv, usual_url, std::string(kCsvHeader))},
      {"logfmt", requests(put_logfmt)},
      {"one-key", requests(put_combined, one_url)},
      {"distinct", requests(put_combined, distinct_url)},
      {"sorted", requests(put_combined, sorted_url)},
      {"long-keys", requests(put_combined, long_url)},
      {"prefix", requests(put_combined, prefixed_url)},
      {"cyrillic", requests(put_combined, cyrillic_url)},
      {"crlf", requests(put_crlf)},
      {"bad-lines", requests(put_damaged)},
      {"wide-csv", requests(put_wide_csv, usual_url, wide_header())},
      {"deep-json", requests(put_deep_json)},
  };
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const auto shapes = bench::shapes();
  if (argc != 6 || !shapes.contains(argv[1])) {
    throw std::runtime_error("expected SHAPE SEED KEYS BYTES LINES");
  }
  shapes.at(argv[1])({bench::Random(std::stoull(argv[2])), std::stoull(argv[3]), std::stoull(argv[4]),
                      std::stoull(argv[5])});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tallyho-generator: %s\n", error.what());
  return 1;
}
