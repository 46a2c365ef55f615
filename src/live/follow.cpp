// A query over inputs that go on: it reads what is new, counts it in the slice of time in which it arrived,
// and shows the result at each interval.
#include "live/follow.hpp"

#include <algorithm>
#include <mutex>

#include "base/fail.hpp"
#include "engine/field_search.hpp"
#include "engine/memory_plan.hpp"
#include "engine/scan.hpp"
#include "live/notes.hpp"
#include "live/tracker.hpp"
#include "live/window_counts.hpp"
#include "os/threads.hpp"
#include "select/kinds.hpp"
#include "tallyho/saved.hpp"

namespace tallyho::live {
namespace {

using Clock = FileTracker::Clock;

// What can be known before the run: only the files that exist are looked at.
struct KnownInputs {
  input::Sources::Survey survey;
  saved::Subject subject;
  size_t most_names = 0;  // With room for files that appear in folders.
};

KnownInputs survey_inputs(const Query& query, const InputList& inputs, engine::ExecutionContext& context) {
  InputList files;
  bool has_folder = false;
  for (const Input& input : inputs) {
    if (input.range) fail_usage("--range cannot be followed");
    const std::optional<os::FileStatus> status = input.path == "-" ? std::nullopt : os::status_of(input.path);
    if (status && (status->is_regular() || status->is_folder())) files.push_back(input);
    has_folder |= status && status->is_folder();
  }
  input::Sources sources(files, context.budget(), context.monitor(), takes_saved_query(query));
  KnownInputs known{sources.survey(), {query, false, inputs.has_baseline()}};
  constexpr size_t kMostNewNames = 16384;
  const size_t new_names =
      std::min(context.budget().limit() / 16 / FileTracker::kMemoryPerName, kMostNewNames);
  known.most_names = inputs.size() - files.size() + sources.size() + (has_folder ? new_names : 0);
  input::Sources::Survey& survey = known.survey;
  if (survey.saved) {
    const saved::Subject adopted = saved::adopt_first(sources, known.subject, context.budget());
    known.subject.query = adopted.query;
    known.subject.fields = adopted.fields;
  } else if (engine::needs_field_search(query)) {
    known.subject.fields = engine::find_fields(sources, query.reading, context.budget()).fields;
    if (known.subject.fields.empty()) {
      fail_usage("--each with --follow needs a file that shows the fields already; or name them with -k");
    }
  }

  // Plan as for a pipe, whose length is unknown. If some inputs could not be looked at, plan as for two: the
  // compression of a second pipe is unknown too.
  const bool all_seen = files.size() == inputs.size() && !has_folder;
  survey.pipes = all_seen ? 1 : 2;
  survey.sequential += survey.pipes;
  if (!all_seen) survey.codec_memory = std::max(survey.codec_memory, input::kGzipMemory);
  return known;
}

engine::MemoryPlan plan_live(const engine::CompiledQuery& query, const KnownInputs& known,
                             engine::ExecutionContext& context) {
  constexpr size_t kSlicesAndNotes = 24 * kKiB;
  context.set_aside(kSlicesAndNotes + known.most_names * FileTracker::kMemoryPerName);
  engine::MemoryPlan plan = plan_memory(query, known.survey, context);
  context.set_aside(plan.overhead);
  // Each idle file may keep an unfinished line in memory.
  plan.counting -= std::min(plan.counting / 4, (known.most_names + 1) * 2 * Block::page_size());
  return plan;
}

class Follower {
 public:
  Follower(const Query& query, const InputList& inputs, const Following& following, const Options& options,
           const engine::Tuning& tuning)
      : context_(options, tuning),
        known_(survey_inputs(query, inputs, context_)),
        query_(known_.subject),
        interval_(following.interval),
        window_(following.window),
        plan_(plan_live(query_, known_, context_)),
        notes_(query_, following.on_note),
        counts_(query_, plan_.threads, plan_.counting, context_),
        scan_(query_, counts_.sinks(), context_.budget()),
        tracker_(inputs, known_.most_names, plan_.reading, std::bind_front(&Notes::say, &notes_),
                 context_.budget(), context_.monitor()),
        buffers_(plan_.threads) {
    if (interval_.count() <= 0) fail_usage("--interval must be longer than 0");
    if (following.window && query_.subject.is_split()) {
      fail_usage("--window would forget the baseline of --vs-before; save that, and give it to --vs");
    }
    scan_.expect_growth();
  }

  Summary run(RowSink& sink) {
    // The first result is due at once. If there is a pipe, read_backlog() puts it off by one interval.
    due_ = Clock::now();
    tracker_.visit(std::bind_front(&Follower::read_backlog, this));
    if (known_.survey.saved) {
      std::vector<std::string> gaps;
      scan_.lineage().judge(gaps);
      for (const std::string& note : gaps) notes_.say(note);
    }
    for (; !tracker_.ended(); tracker_.visit(std::bind_front(&Follower::read_news, this))) {
      if (const Clock::time_point begun = Clock::now(); begun >= due_) {
        store();
        notes_.tell();
        show(sink);
        // However slow results are, reading gets half of the time.
        due_ = std::max(due_ + interval_, Clock::now() + (Clock::now() - begun));
      }
      tracker_.wait(due_);
    }
    store();
    notes_.conclude();
    show(sink);
    summary_.records = notes_.totals().records;
    summary_.skipped = notes_.totals().skipped;
    return context_.summary(summary_);
  }

 private:
  // One period of reading one tail, as the threads share it.
  struct ReadRound {
    Tail& tail;
    input::Recognizer recognizer;
    uint64_t limit;
    Clock::time_point deadline;
    std::mutex mutex;
    std::atomic<bool> is_over = false;
    bool has_more = false;  // The deadline came before the end of the input.
  };

  void read_backlog(Tail& tail) {
    if (tail.raw().is_pipe()) due_ = Clock::now() + interval_;
    // Storing frees the aggregation's memory, which date_backlog() needs.
    if (window_.current() != kLastingSlice) store();
    const Input input = tracker_.input(tail.origin().index);
    for (const auto [end, slice] : window_.date_backlog(query_.subject.query, input, plan_.reading,
                                                        context_.budget(), context_.monitor())) {
      read(tail, slice, end);
    }
    read_news(tail);
  }

  void read_news(Tail& tail) {
    const bool was_unknown = tail.is_format_unknown();
    read(tail, tail.is_baseline() ? kLastingSlice : window_.current(), UINT64_MAX);
    if (tail.is_format_unknown() && !was_unknown) {
      notes_.say(concat(tail.name(), ": the format is not recognised yet; waiting for more"));
    }
  }

  // Counts what has arrived within the first `limit` bytes of the text. A pipe may never be empty, so it gets
  // one round. A file gets as many as it needs, with a check for rotation between them.
  void read(Tail& tail, Slice slice, uint64_t limit) {
    constexpr std::chrono::milliseconds kRoundLength(20);
    for (;; tracker_.keep_up()) {
      ReadRound round{tail, scan_.recognizer(tail.origin()), limit, Clock::now() + kRoundLength};
      read_round(round, slice);
      if (!round.has_more || (tail.raw().is_pipe() && !tail.is_baseline())) return;
    }
  }

  void read_round(ReadRound& round, Slice slice) {
    if (slice != slice_) store();
    slice_ = slice;
    if (slice < window_.oldest()) {
      while (const std::optional<input::Frame> frame = next_frame(round, 0)) scan_.pass_over(*frame);
      return;
    }
    // Threads start only after two chunks, since most rounds have fewer.
    if (!count_frame(round, 0) || !count_frame(round, 0)) return;
    os::run_in_parallel(context_.budget().system(), plan_.threads, [&](size_t thread) {
      while (count_frame(round, thread)) {
      }
    });
  }

  std::optional<input::Frame> next_frame(ReadRound& round, size_t thread) {
    const input::ReadPlan& plan = plan_.reading;
    Block& buffer = buffers_[thread];
    if (buffer.size() == 0) buffer = Block(context_.budget(), plan.headroom + plan.chunk_size + kPadding);
    return round.tail.next(round.recognizer, {buffer.data() + plan.headroom, plan.chunk_size}, round.limit);
  }

  // Returns false when the round is over.
  bool count_frame(ReadRound& round, size_t thread) {
    std::unique_lock lock(round.mutex);
    try {
      const std::optional<input::Frame> frame = round.is_over ? std::nullopt : next_frame(round, thread);
      round.has_more |= frame && Clock::now() >= round.deadline;
      if (!frame || round.has_more) round.is_over = true;
      if (!frame) return false;
      counts_.open();
      // The plan has room for only one chunk with storage of its own.
      if (frame->storage.size() == 0) lock.unlock();
      scan_.consume(thread, *frame);
      return true;
    } catch (...) {
      round.is_over = true;
      throw;
    }
  }

  void store() {
    for (Block& buffer : buffers_) buffer = {};
    const Totals news = scan_.take_news();
    notes_.add(news);
    counts_.forget_before(window_.oldest());
    if (counts_.is_open()) counts_.store(slice_, news.counted);
  }

  void show(RowSink& sink) {
    counts_.forget_before(window_.oldest());
    counts_.show(sink, summary_, select::units_of_measures(query_.projection, notes_.totals()));
  }

  engine::ExecutionContext context_;
  const KnownInputs known_;
  const engine::CompiledQuery query_;
  std::chrono::milliseconds interval_;
  const TimeWindow window_;
  const engine::MemoryPlan plan_;
  Notes notes_;
  WindowCounts counts_;
  engine::Scan scan_;
  FileTracker tracker_;
  std::vector<Block> buffers_;   // One for each thread.
  Slice slice_ = kLastingSlice;  // Of the entries that are not stored yet.
  Clock::time_point due_;
  Summary summary_{.passes = 1};
};

}  // namespace

Summary follow(const Query& query, const InputList& inputs, RowSink& sink, const Following& following,
               const Options& options, const engine::Tuning& tuning) {
  return Follower(query, inputs, following, options, tuning).run(sink);
}

}  // namespace tallyho::live

tallyho::Summary tallyho::follow(const Query& query, const InputList& inputs, RowSink& sink,
                                 const Following& following, const Options& options) {
  return live::follow(query, inputs, sink, following, options, {});
}
