// Patterns depend only on which lines there are, and each can be pasted into --like.
#include <ranges>

#include "support/dice.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

// Lines of a message, a group, a number, a text and a time. Statements have families of all sizes, so that
// some words vary only in the whole input. `noise` lines have no shape in common.
Messages random_log(Dice& dice, size_t lines, size_t noise) {
  Messages log;
  for (size_t line = 0; line < lines + noise; ++line) {
    const size_t statement = dice.zipf(40);
    std::string message = line < noise
                              ? concat(name_of(line), ' ', name_of(line * 7), " is ", name_of(line * 13))
                              : concat("task ", name_of(statement), "ing ", dice.below(1000), " for ",
                                       name_of(dice.below(1 + statement % 7)), dice.one_of({"", " in 5 ms"}));
    log.push_back(concat(message, '|', dice.below(3), '|', dice.below(50), '|', dice.zipf(30), '|',
                         1'700'000'000 + dice.below(30), '\n'));
  }
  return log;
}

Input file_of(std::span<const std::string> lines, Scratch& scratch) {
  return {scratch.file(lines | std::views::join | std::ranges::to<std::string>())};
}

Query patterns_query() {
  return {.keys = {"1"}, .reading = kBarredFields, .order = {.top = Order::kAll}, .patterns = true};
}

Conditions roomy_conditions(Dice& dice) {
  Conditions conditions = dice.conditions();
  conditions.memory = std::max(conditions.memory, 16 * kMiB);
  return conditions;
}

void check_any_order_and_merge(const Query& query, Messages log, const Inputs& baseline, Dice& dice) {
  Scratch scratch;
  const auto with_baseline = [&](Inputs inputs) {
    inputs.append_range(baseline);
    return inputs;
  };
  const Rows expected = ask(query, with_baseline({file_of(log, scratch)}), {256 * kMiB}).rows;
  std::ranges::shuffle(log, std::mt19937(dice.below(1000)));
  const Conditions conditions = roomy_conditions(dice);
  SCOPED_TRACE(conditions.text());
  EXPECT_TRUE(same_rows(ask(query, with_baseline({file_of(log, scratch)}), conditions).rows, expected));

  // As a job on many machines does: parts in shards, the leaders of each shard, and a last merge.
  constexpr unsigned kShards = 2;
  const size_t cut = dice.below(log.size());
  Messages parts;
  for (const auto lines : {std::span(log).first(cut), std::span(log).subspan(cut)}) {
    save_to({.path = parts.emplace_back(scratch.file("")), .shards = kShards, .part = true}, query,
            {file_of(lines, scratch)}, dice.conditions());
  }
  Inputs shards;
  Inputs leaders;
  for (unsigned shard = 0; shard < kShards; ++shard) {
    const Inputs inputs{{concat(parts[0], '.', shard)}, {concat(parts[1], '.', shard)}};
    shards.append_range(inputs);
    if (!baseline.empty()) continue;
    leaders.push_back({scratch.file("")});
    save_to({.path = leaders.back().path, .part = true, .leaders = true}, query, inputs, conditions);
  }
  EXPECT_TRUE(same_rows(ask(query, with_baseline(shards), conditions).rows, expected));
  if (!baseline.empty()) return;
  EXPECT_TRUE(same_rows(ask(query, leaders, conditions).rows, expected));
}

TEST(Patterns, AreTheSameInAnyOrderBudgetAndMerge) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Scratch scratch;
    const bool compared = dice.one_in(4);
    Query query = dice.query(compared);
    query.patterns = true;
    query.keys = query.keys.size() == 2 ? std::vector<Field>{"2", "1"} : std::vector<Field>{"1"};
    Inputs baseline;
    if (compared) baseline.push_back({file_of(random_log(dice, 100, 0), scratch).path, true});
    check_any_order_and_merge(query, random_log(dice, 500, dice.below(100)), baseline, dice);
  }
}

TEST(Patterns, AreTheSameWhereOnlyASampleIsLearntFrom) {
  Dice dice(1);
  check_any_order_and_merge(patterns_query(),
                            random_log(dice, 3000, patterns::Sample::kMostSentences * 3 / 2), {}, dice);
}

TEST(Patterns, AgreeAcrossGroups) {
  Dice dice(2);
  Scratch scratch;
  const Inputs inputs{file_of(random_log(dice, 600, 20), scratch)};
  const auto totals = [&](const Query& query) {
    std::map<std::string, uint64_t> counts;
    for (const std::string& row : ask(query, inputs, {16 * kMiB}).rows) {
      counts[row.substr(row.rfind('|', row.size() - 2))] += std::stoull(row);
    }
    return counts;
  };
  Query grouped = patterns_query();
  grouped.per = "3";
  EXPECT_EQ(totals(grouped), totals(patterns_query()));
}

TEST(Patterns, EachRowSelectsAtLeastItsRecords) {
  std::mt19937 random(3);
  Messages log;
  for (size_t family = 0; family < 40; ++family) {
    const std::string before = odd_message(random, 10);
    const std::string after = odd_message(random, 10);
    for (size_t i = 0; i < 1 + family % 14; ++i) {
      log.push_back(concat("at ", before, name_of(i), after, '\n'));
    }
  }
  Scratch scratch;
  const Inputs inputs{file_of(log, scratch)};
  for (const bool ignore_case : {false, true}) {
    Query query{.ignore_case = ignore_case, .order = {.top = Order::kAll}, .patterns = true};
    const Rows rows = ask(query, inputs, {16 * kMiB}).rows;
    query.patterns = false;
    for (const std::string& row : rows) {
      query.like = row.substr(row.find('|') + 1);
      query.like->pop_back();
      EXPECT_GE(ask(query, inputs).total, std::stoull(row)) << row;
    }
  }
}

}  // namespace
}  // namespace tallyho::testing
