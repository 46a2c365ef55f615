// Whatever the system does, a run gives an Error or the right answer.
#include <atomic>
#include <functional>

#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "tallyho/counter.hpp"

namespace tallyho::testing {
namespace {

// Counts the calls. The one with the chosen number goes wrong.
class FaultySystem final : public os::System {
 public:
  enum class Fault {
    failure,
    hiccups,  // From then on, every other read or write is interrupted, and the rest are short.
  };

  FaultySystem(Fault fault, size_t at) : fault_(fault), at_(at) {}
  size_t calls() const { return calls_; }

  int open(const char* path, int flags, mode_t mode) override {
    return fails(EMFILE) ? -1 : System::open(path, flags, mode);
  }
  int fstat(int file, struct stat* status) override { return fails(EIO) ? -1 : System::fstat(file, status); }
  ssize_t read(int file, void* bytes, size_t size) override {
    return fails(EIO, size) ? -1 : System::read(file, bytes, size);
  }
  ssize_t pread(int file, void* bytes, size_t size, off_t offset) override {
    return fails(EIO, size) ? -1 : System::pread(file, bytes, size, offset);
  }
  ssize_t write(int file, const void* bytes, size_t size) override {
    return fails(ENOSPC, size) ? -1 : System::write(file, bytes, size);
  }
  ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) override {
    return fails(ENOSPC, size) ? -1 : System::pwrite(file, bytes, size, offset);
  }
  int fsync(int /*file*/) override { return fails(EIO) ? -1 : 0; }
  int rename(const char* from, const char* to) override {
    return fails(ENOSPC) ? -1 : System::rename(from, to);
  }
  int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                     void* argument) override {
    return fails(EAGAIN) ? EAGAIN : System::pthread_create(thread, attributes, body, argument);
  }
  void* map(size_t size) override { return fails(ENOMEM) ? nullptr : System::map(size); }
  void* remap(void* address, size_t size, size_t new_size) override {
    return fails(ENOMEM) ? nullptr : System::remap(address, size, new_size);
  }

 private:
  bool fails(int error) {
    errno = error;
    return calls_++ == at_ && fault_ == Fault::failure;
  }

  bool fails(int error, size_t& size) {
    if (fault_ == Fault::failure) return fails(error);
    const size_t call = calls_++;
    size -= size / 2;
    errno = call % 4 == 0 ? EINTR : EAGAIN;
    return call % 2 == 0;
  }

  Fault fault_;
  size_t at_;
  std::atomic<size_t> calls_ = 0;
};

size_t entries_in(const std::string& folder) {
  return static_cast<size_t>(std::ranges::distance(std::filesystem::directory_iterator(folder)));
}

#ifdef NDEBUG
constexpr bool kSanitized = false;
#else
constexpr bool kSanitized = true;
#endif

// Runs `attempt` once with hiccups, and once for each of its calls with that one failing; under a sanitizer,
// for some of them. Budget's destructor checks that all memory came back.
void with_each_fault(Conditions conditions, const std::function<void(const Conditions&)>& attempt) {
  SCOPED_TRACE(conditions.text());
  const size_t descriptors = entries_in("/dev/fd");
  const auto run = [&](FaultySystem&& system) {
    conditions.system = &system;
    return std::pair{failure_of([&] { attempt(conditions); }), system.calls()};
  };
  EXPECT_EQ(run({FaultySystem::Fault::hiccups, 0}).first, std::nullopt);
  const size_t calls = run({FaultySystem::Fault::failure, SIZE_MAX}).second;
  size_t failures = 0;
  for (size_t at = 0; at < calls; at += kSanitized ? 1 + calls / 64 : 1) {
    SCOPED_TRACE(at);
    const std::optional<std::string> message = run({FaultySystem::Fault::failure, at}).first;
    if (!message) continue;
    ++failures;
    EXPECT_TRUE(message->starts_with("cannot ") || message->find("out of memory") != std::string::npos)
        << *message;
  }
  EXPECT_GT(failures, 0U);
  EXPECT_EQ(entries_in("/dev/fd"), descriptors);
}

TEST(Faults, ARunFailsOrIsRight) {
  const Records records = Dice(1).records(Shape::long_keys, 300, 4 * kKiB);
  const std::string text = text_of(records);
  const std::string archive = gzip(text);
  const Query measured{.keys = {"1"}, .measures = kEveryMeasure, .per = "2", .reading = kBarredFields};
  for (const auto& [query, conditions] :
       std::vector<std::pair<Query, Conditions>>{{kEveryLine, {kMiB}},
                                                 {kEveryLine, {kMiB, Strategy::sort}},
                                                 {measured, {kMiB}},
                                                 {measured, {5 * kMiB, Strategy::partition, 2}}}) {
    const Rows expected = Model(query, records).rows();
    with_each_fault(conditions, [&, &asked = query](const Conditions& faulty) {
      Scratch scratch;
      const Input input{faulty.strategy == Strategy::sort ? scratch.pipe(archive) : scratch.file(text)};
      EXPECT_TRUE(same_rows(ask(asked, {input}, faulty).rows, expected));
    });
  }
}

TEST(Faults, ADecompressorThatGetsNoMemoryFailsTheRun) {
  Scratch scratch;
  for (const auto compress : {gzip, zstd, xz, bzip2}) {
    const Inputs inputs{{scratch.file(compress("a\nb\n") + compress("a\n"))}};
    with_each_fault({32 * kMiB}, [&](const Conditions& faulty) {
      EXPECT_EQ(ask({}, inputs, faulty).rows, (Rows{"2|a|", "1|b|"}));
    });
  }
}

TEST(Faults, AFailedSaveLeavesTheOldFileAndNothingElse) {
  Scratch scratch;
  const Inputs inputs{{scratch.file(text_of(Dice(2).records(Shape::common_prefix, 200)))}};
  const std::string path = scratch.new_path();
  save_to({path}, {}, inputs);
  const std::string whole = read_file(path);
  with_each_fault({}, [&](const Conditions& faulty) {
    std::ofstream(path) << "old";
    const std::optional<std::string> failure = failure_of([&] { save_to({path}, {}, inputs, faulty); });
    EXPECT_TRUE(read_file(path) == (failure ? "old" : whole));
    EXPECT_EQ(entries_in(scratch.folder()), 2U);
    if (failure) fail(*failure);
  });
}

// The leaders come after the table has filled, so the top takes two passes.
std::string text_for_two_passes() {
  std::string text;
  for (int i = 0; i < 240; ++i) text += concat("early", i % 20, '\n');
  for (int i = 0; i < 8000; ++i) text += concat(std::string(60, 'f'), i, '\n');
  for (int i = 0; i < 50; ++i) text += "late\n";
  return text;
}

Rows top_with_change_between_passes(const std::string& path, const std::function<void()>& change) {
  Options options = Conditions{}.options();
  bool changed = false;
  options.on_progress = [&](const Progress& progress) {
    const bool all_read = progress.bytes_total != 0 && progress.bytes_done >= progress.bytes_total;
    if (all_read && !std::exchange(changed, true)) change();
  };
  Answer answer;
  EXPECT_EQ(run({.order = {.top = 1}}, Inputs{{path}}, answer, options).passes, 2U);
  return answer.rows;
}

TEST(Faults, AFileThatChangesBetweenPassesIsNeverMiscounted) {
  Scratch scratch;
  const std::string text = text_for_two_passes();
  std::string path = scratch.file(text);
  EXPECT_EQ(top_with_change_between_passes(path, [&] { std::ofstream(path, std::ios::app) << text; }),
            Rows{"50|late|"});

  const std::vector<std::pair<std::function<void()>, std::string_view>> cases{
      {[&] { std::filesystem::resize_file(path, text.size() - 1); }, "was truncated"},
      {[&] { std::ofstream(path) << text.substr(0, text.size() - 5) << "fate\n"; },
       "changed between two passes"},
      {[&] { std::filesystem::rename(scratch.file(text), path); }, "was replaced"},
      {[&] { std::filesystem::remove(path); }, "No such file"},
  };
  for (const auto& [change, message] : cases) {
    path = scratch.file(text);
    expect_error(Error::Kind::failure, message,
                 [&, &act = change] { top_with_change_between_passes(path, act); });
  }
}

TEST(Cancellation, EndsEveryPhase) {
  Scratch scratch;
  const Inputs inputs{{scratch.file(text_of(Dice(3).records(Shape::long_keys, 600)))}};
  using enum Progress::Phase;
  for (const Strategy strategy : {Strategy::automatic, Strategy::sort}) {
    for (const Progress::Phase phase : {reading, merging, ordering}) {
      std::stop_source source;
      Options options = Conditions{4 * kMiB, strategy, 2}.options();
      options.stop = source.get_token();
      options.on_progress = [&](const Progress& progress) {
        if (progress.phase == phase && progress.bytes_total != 0) source.request_stop();
      };
      Answer answer;
      expect_error(Error::Kind::cancelled, "cancelled", [&] { run(kEveryLine, inputs, answer, options); });
    }
  }
}

TEST(Cancellation, EndsTheWaitOnAnIdlePipe) {
  for (const size_t lines : {0, 1, 50'000}) {
    Scratch scratch;
    std::stop_source source;
    Options options = Conditions{.memory = 8 * kMiB, .threads = 3}.options();
    options.stop = source.get_token();
    const std::jthread later([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      source.request_stop();
    });
    const Inputs inputs{{scratch.idle_pipe(std::string(lines, '\n'))}};
    Answer answer;
    expect_error(Error::Kind::cancelled, "cancelled", [&] { run({}, inputs, answer, options); });
  }
}

TEST(Cancellation, AFailureInOneThreadEndsAnothersWaitOnAnIdlePipe) {
  Scratch scratch;
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "{\"a\":1}\n";
  const Query query{.keys = {"a"}, .reading = {.format = Format::json, .strict = true}};
  const Inputs inputs{{scratch.idle_pipe(text)}, {scratch.file(text + "junk\n")}};
  expect_error(Error::Kind::failure,
               ":5001:", [&] { ask(query, inputs, {.memory = 64 * kMiB, .threads = 2}); });
}

}  // namespace
}  // namespace tallyho::testing
