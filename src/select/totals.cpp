#include "select/totals.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace tallyho::select {
namespace {

void add_new_texts(std::vector<std::string>& texts, const std::vector<std::string>& more, size_t room) {
  for (const std::string& text : texts) room -= std::min(room, sizeof(std::string) + text.size());
  for (const std::string& text : more) {
    if (sizeof(std::string) + text.size() > room || std::ranges::count(texts, text) != 0) continue;
    room -= sizeof(std::string) + text.size();
    texts.push_back(text);
  }
}

}  // namespace

void Totals::add(const Totals& later) {
  records += later.records;
  skipped += later.skipped;
  passed_over += later.passed_over;
  counted += later.counted;
  fields_seen |= later.fields_seen;
  if (first_problem.empty()) first_problem = later.first_problem;
  add_new_texts(notes, later.notes, 2 * kKiB);
  add_new_texts(names, later.names, 6 * kKiB);
}

}  // namespace tallyho::select
