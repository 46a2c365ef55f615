#include "select/value_list.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/fail.hpp"
#include "values/scanner.hpp"

namespace tallyho::select {
namespace {

struct ListItem {
  std::string text;
  bool quoted = false;
};

[[noreturn]] void fail_list(std::string_view list, std::string_view why) {
  fail_usage("bad list ", quote(list), ": ", why);
}

// Takes an item off `rest`, up to its comma. Within double quotes, two of them stand for one.
ListItem take_list_item(std::string_view& rest, std::string_view list) {
  rest = trim_spaces(rest);
  ListItem item{.quoted = rest.starts_with('"')};
  for (bool first = true; rest.starts_with('"'); first = false) {
    const size_t close = rest.find('"', 1);
    if (close == rest.npos) fail_list(list, "a double quote is not closed");
    item.text += concat(first ? "" : "\"", rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
  }
  const size_t end = std::min(rest.find(','), rest.size());
  const std::string_view bare = trim_spaces(rest.substr(0, end));
  rest.remove_prefix(end);
  if (item.quoted && !bare.empty()) fail_list(list, "expected a comma after the closing quote");
  if (!item.quoted && bare.empty()) fail_list(list, "a value is missing; the empty one is written \"\"");
  item.text += bare;
  return item;
}

// As (404,500,502), of which only 500 would ever be found.
bool is_in_brackets(std::string_view list) {
  return std::ranges::any_of(std::array{"()", "[]", "{}"}, [&](const char* pair) {
    return list.starts_with(pair[0]) && list.find(pair[1]) == list.size() - 1 && list.contains(',');
  });
}

}  // namespace

bool is_status_class(std::string_view text) {
  return text.size() == 3 && is_digit(text[0]) && (text.ends_with("xx") || text.ends_with("XX"));
}

std::string folded_copy(std::string_view text, const text::CaseFolder* folder) {
  if (folder == nullptr) return std::string(text);
  Budget unlimited(std::numeric_limits<size_t>::max());
  Arena arena(unlimited);
  return std::string(folder->fold(arena.copy(text), arena));
}

ValueList::ValueList(std::string_view list, const text::CaseFolder* folder) : folder_(folder) {
  if (is_in_brackets(list)) fail_list(list, "leave out the brackets around it");
  std::vector<Slot> added;
  for (std::string_view rest = list;; rest.remove_prefix(1)) {
    const auto [text, quoted] = take_list_item(rest, list);
    if (!quoted && is_status_class(text)) {
      status_classes_.set(static_cast<size_t>(text[0] - '0'));
    } else if (quoted || !subnets_.add(text)) {
      add_text(folded_copy(text, folder), added);
    }
    if (rest.empty()) break;
  }
  subnets_.seal();
  texts_.shrink_to_fit();
  slots_.resize(std::bit_ceil(added.size() * 3 / 2 + 1));
  for (const Slot slot : added) slots_[place_of(text_of(slot))] = slot;
}

void ValueList::add_text(std::string_view text, std::vector<Slot>& added) {
  added.push_back({static_cast<uint32_t>(texts_.size()), static_cast<uint32_t>(text.size())});
  texts_ += text;
  sizes_ |= uint64_t{1} << text.size() % 64;
  longest_ = std::max(longest_, text.size());
}

// The slot that holds the text, or the free one where it belongs.
size_t ValueList::place_of(std::string_view text) const {
  const size_t mask = slots_.size() - 1;
  size_t place = std::hash<std::string_view>()(text) & mask;
  while (!slots_[place].is_free() && text_of(slots_[place]) != text) place = (place + 1) & mask;
  return place;
}

bool ValueList::has_text(std::string_view text) const {
  return (sizes_ >> text.size() % 64 & 1) != 0 && !slots_[place_of(text)].is_free();
}

// The quotes that awk leaves around a field do not keep it from being found.
bool ValueList::contains(std::string_view padded, Arena& scratch) const {
  std::string_view value = unquoted(padded);
  if (value.size() == 3 && status_classes_.any() && std::ranges::all_of(value, is_digit) &&
      status_classes_[static_cast<size_t>(value[0] - '0')]) {
    return true;
  }
  if (!subnets_.empty()) {
    const std::optional<IpAddress> address = read_logged_address(value);
    if (address && subnets_.contains(*address)) return true;
  }
  if (sizes_ == 0 || value.size() > text::CaseFolder::kGrowth * longest_) return false;
  if (folder_ != nullptr) {
    scratch.clear();
    padded = folder_->fold(padded, scratch);
    value = unquoted(padded);
  }
  return has_text(value) || (value.size() != padded.size() && has_text(padded));
}

}  // namespace tallyho::select
