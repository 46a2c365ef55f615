#include <algorithm>
#include <string_view>
#include <utility>

#include "tallyho/inputs.hpp"

namespace tallyho {

void InputList::push_back(Input input) {
  if (size_ != 0) pack_last();
  last_ = std::move(input);
  ++size_;
}

void InputList::pack_last() {
  const size_t index = size_ - 1;
  const size_t place = index % Group::kSize;
  Group& group = place == 0 ? paths_.emplace_back() : paths_.back();
  const std::string path = std::exchange(last_.path, {});
  const std::string_view sharable = std::string_view(group.bytes).substr(0, UINT8_MAX);
  group.shared[place] = static_cast<uint8_t>(std::ranges::mismatch(path, sharable).in1 - path.begin());
  group.bytes.append(path, group.shared[place]);
  group.ends[place + 1] = static_cast<uint32_t>(group.bytes.size());
  if (place + 1 == Group::kSize) group.bytes.shrink_to_fit();
  group.baseline[place] = last_.baseline;
  group.optional[place] = last_.optional;
  if (!last_.name.empty() || last_.range) details_.emplace(index, std::move(last_));
}

Input InputList::operator[](size_t index) const {
  if (index + 1 == size_) return last_;
  const auto details = details_.find(index);
  Input input = details == details_.end() ? Input{} : details->second;
  const Group& group = paths_[index / Group::kSize];
  const size_t place = index % Group::kSize;
  const size_t own = group.ends[place + 1] - group.ends[place];
  input.path.reserve(group.shared[place] + own);
  input.path.append(group.bytes, 0, group.shared[place]).append(group.bytes, group.ends[place], own);
  input.baseline = group.baseline[place];
  input.optional = group.optional[place];
  return input;
}

bool InputList::is_baseline(size_t index) const {
  if (index + 1 == size_) return last_.baseline;
  return paths_[index / Group::kSize].baseline[index % Group::kSize];
}

bool InputList::has_baseline() const {
  return last_.baseline ||
         std::ranges::any_of(paths_, [](const Group& group) { return group.baseline.any(); });
}

size_t InputList::memory() const {
  constexpr size_t kAllocation = 48;  // What malloc and a container add to each.
  size_t bytes = 0;
  for (const Group& group : paths_) bytes += sizeof group + group.bytes.size() + kAllocation;
  for (const auto& [index, input] : details_) bytes += sizeof input + input.name.size() + 2 * kAllocation;
  return bytes;
}

}  // namespace tallyho
