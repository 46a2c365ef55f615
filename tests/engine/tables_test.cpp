// The Python package's tests cover every Arrow type, from the libraries that make them. These run under the
// sanitizers, on buffers that end with their last value.
#include <atomic>
#include <deque>
#include <thread>

#include "support/dice.hpp"
#include "support/errors.hpp"
#include "tallyho/arrow.hpp"

namespace tallyho::testing {
namespace {

using Cells = std::vector<std::optional<std::string>>;

enum class Encoding : uint8_t { offsets, views, dictionary };

// A table of strings, whose columns are named a, b, c and so on.
class Producer {
 public:
  explicit Producer(std::vector<Encoding> encodings) : encodings_(std::move(encodings)) {}
  ~Producer() { EXPECT_EQ(unreleased_, 0); }

  // Each column starts with `hidden` cells that its offset leaves out.
  void add_batch(const std::vector<Cells>& columns, int64_t hidden = 0) {
    std::vector<ArrowArray*> children(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      children[i] = keep(std::vector{column(columns[i], encodings_[i], hidden)});
    }
    batches_.push_back({.length = std::ssize(columns[0]) - hidden,
                        .n_buffers = 1,
                        .n_children = std::ssize(children),
                        .buffers = keep(std::vector<const void*>{nullptr}),
                        .children = keep(children),
                        .release = [](ArrowArray* array) { --of(array).unreleased_; },
                        .private_data = this});
  }

  void fail_at_end() { fails_ = true; }
  ArrowInput input(bool baseline = false) { return {&stream_, baseline}; }

 private:
  static Producer& of(const auto* exported) { return *static_cast<Producer*>(exported->private_data); }

  template <class T>
  T* keep(const std::vector<T>& items) {
    const auto copy = std::make_shared<std::vector<T>>(items);
    kept_.push_back(copy);
    return copy->data();
  }

  ArrowArray column(const Cells& cells, Encoding encoding, int64_t hidden) {
    std::vector<uint8_t> validity((cells.size() + 7) / 8);
    std::vector<char> bytes;
    std::vector<int32_t> offsets{0};
    std::vector<std::array<int32_t, 4>> views;
    std::vector<int32_t> indexes;
    for (const std::optional<std::string>& cell : cells) {
      const std::string text = cell.value_or("");
      validity[views.size() / 8] |= (cell ? 1 : 0) << views.size() % 8;
      views.push_back({static_cast<int32_t>(text.size()), 0, 0, offsets.back()});
      std::memcpy(&views.back()[1], text.data(), text.size() <= 12 ? text.size() : 4);
      bytes.insert(bytes.end(), text.begin(), text.end());
      offsets.push_back(static_cast<int32_t>(bytes.size()));
      indexes.push_back(static_cast<int32_t>(cells.size() - views.size()));
    }
    ArrowArray array{.length = std::ssize(cells) - hidden, .null_count = -1, .offset = hidden};
    std::vector<const void*> buffers{keep(validity), keep(offsets), keep(bytes)};
    if (encoding == Encoding::views) {
      buffers = {keep(validity), keep(views), keep(bytes), keep(std::vector{std::ssize(bytes)})};
    } else if (encoding == Encoding::dictionary) {
      buffers = {nullptr, keep(indexes)};
      array.dictionary = keep(std::vector{column({cells.rbegin(), cells.rend()}, Encoding::offsets, 0)});
    }
    array.n_buffers = std::ssize(buffers);
    array.buffers = keep(buffers);
    return array;
  }

  ArrowSchema schema() {
    std::vector<ArrowSchema*> children;
    for (const Encoding encoding : encodings_) {
      ArrowSchema child{.format = encoding == Encoding::views ? "vu" : "u",
                        .name = keep(std::vector{static_cast<char>('a' + children.size()), '\0'})};
      if (encoding == Encoding::dictionary) {
        child = {.format = "i", .name = child.name, .dictionary = keep(std::vector{child})};
      }
      children.push_back(keep(std::vector{child}));
    }
    ++unreleased_;
    return {.format = "+s",
            .n_children = std::ssize(children),
            .children = keep(children),
            .release = [](ArrowSchema* schema) { --of(schema).unreleased_; },
            .private_data = this};
  }

  int next(ArrowArray& out) {
    EXPECT_EQ(std::this_thread::get_id(), thread_);
    out = {};
    if (batches_.empty()) return fails_ ? EIO : 0;
    out = batches_.front();
    batches_.pop_front();
    ++unreleased_;
    return 0;
  }

  std::vector<Encoding> encodings_;
  std::vector<std::shared_ptr<void>> kept_;
  std::deque<ArrowArray> batches_;
  std::atomic<int> unreleased_ = 0;
  bool fails_ = false;
  std::thread::id thread_ = std::this_thread::get_id();
  ArrowArrayStream stream_{
      .get_schema = [](ArrowArrayStream* stream, ArrowSchema* out) { return *out = of(stream).schema(), 0; },
      .get_next = [](ArrowArrayStream* stream, ArrowArray* out) { return of(stream).next(*out); },
      .get_last_error = [](ArrowArrayStream* /*stream*/) { return "the disk is gone"; },
      .release = [](ArrowArrayStream* /*stream*/) { ADD_FAILURE() << "the stream is the caller's"; },
      .private_data = this};
};

Answer ask_table(const Query& query, Producer& table, const Conditions& conditions = {}) {
  Answer answer;
  answer.summary =
      engine::run(query, {}, answer, conditions.options(), conditions.tuning(), std::array{table.input()});
  return answer;
}

void add_records(Producer& table, std::span<const Record> records, Dice& dice) {
  while (!records.empty()) {
    const size_t hidden = dice.below(10);
    const size_t rows = std::min(records.size(), dice.one_of<size_t>({0, 1, 40, 700, 5000}));
    std::vector<Cells> columns(5, Cells(hidden, "hidden"));
    for (const Record& record : records.first(rows)) {
      const std::array fields{record.key, record.group, decimal_text(record.number), record.text,
                              concat(record.time)};
      for (size_t i = 0; i < fields.size(); ++i) {
        columns[i].push_back(fields[i].empty() && dice.one_in(2) ? std::nullopt : std::optional(fields[i]));
      }
    }
    table.add_batch(columns, static_cast<int64_t>(hidden));
    records = records.subspan(rows);
  }
}

TEST(Tables, MatchTheModel) {
  for (size_t seed = 0; seed < 4 * kShapes; ++seed) {
    Dice dice(900 + seed);
    const auto shape = static_cast<Shape>(seed % kShapes);
    const Records records = dice.records(shape, shape == Shape::long_keys ? 100 : 2000);
    Query query = dice.query(false);
    if (query.keys.empty()) query.keys = {"1"};
    if (dice.one_in(3)) query.filters.exclude = {"^hidden"};
    std::vector<Encoding> encodings(5);
    for (Encoding& encoding : encodings) encoding = static_cast<Encoding>(dice.below(3));
    Producer table(encodings);
    add_records(table, records, dice);
    const Conditions conditions = dice.conditions();
    EXPECT_TRUE(same_rows(ask_table(query, table, conditions).rows, Model(query, records).rows()))
        << "seed " << seed << ", " << conditions.text();
  }
}

TEST(Tables, ReportTheFirstBadRow) {
  Producer table({Encoding::views});
  Cells cells(3000, "1");
  table.add_batch({cells});
  cells[1500] = cells[2900] = "many";
  table.add_batch({cells});
  const Answer answer = ask_table({.measures = {{Measure::Kind::sum, "a"}}}, table,
                                  {.memory = 64 * kMiB, .threads = 3, .chunk_size = 100});
  EXPECT_EQ(answer.rows, Rows{"6000|5998|"});
  EXPECT_EQ(answer.summary.notes,
            Rows{"passed over 2 values; first at the table:4501: 'many' is not a number"});
}

TEST(Tables, FailWithTheProducer) {
  Producer table({Encoding::offsets});
  table.add_batch({Cells(5000, "x")});
  table.fail_at_end();
  expect_error(Error::Kind::failure, "cannot read the table: the disk is gone",
               [&] { ask_table({}, table, {.memory = 64 * kMiB, .threads = 3}); });
}

TEST(Tables, NameTheColumnsInUse) {
  const std::vector<std::string> names{"id", "City", "request", "ts"};
  using Places = std::vector<size_t>;
  EXPECT_EQ(columns_in_use({.keys = {"request.tags[]", "city"}}, names), (Places{1, 2}));
  EXPECT_EQ(columns_in_use({.every = std::chrono::hours(1)}, names), Places{3});
  for (const Query& query : {Query{}, Query{.keys = {"2"}}, Query{.keys = {"id", "town"}},
                             Query{.keys = {"id"}, .filters = {.grep = {"x"}}}}) {
    EXPECT_EQ(columns_in_use(query, names), (Places{0, 1, 2, 3}));
  }
}

}  // namespace
}  // namespace tallyho::testing
