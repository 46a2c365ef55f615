#include "batch/late_kinds.hpp"

namespace tallyho {

std::optional<QuantityKind> LateKinds::find(size_t field) const {
  const auto found = by_field_.find(field);
  return found == by_field_.end() ? std::nullopt : std::optional(found->second);
}

LateKinds::Turn::Turn(LateKinds& kinds, uint64_t chunk) : kinds_(kinds), chunk_(chunk) {
  const std::lock_guard lock(kinds.mutex_);
  kinds.finished_.emplace(chunk, false);
}

LateKinds::Turn::~Turn() {
  const std::lock_guard lock(kinds_.mutex_);
  std::map<uint64_t, bool>& finished = kinds_.finished_;
  finished.find(chunk_)->second = true;
  while (!finished.empty() && finished.begin()->first == kinds_.first_unfinished_ &&
         finished.begin()->second) {
    finished.erase(kinds_.first_unfinished_++);
  }
  kinds_.changed_.notify_all();
}

std::optional<QuantityKind> LateKinds::Turn::known(size_t field) const {
  const std::lock_guard lock(kinds_.mutex_);
  return kinds_.find(field);
}

std::optional<QuantityKind> LateKinds::Turn::settle(size_t field, std::optional<QuantityKind> offered) const {
  std::unique_lock lock(kinds_.mutex_);
  kinds_.changed_.wait(lock, [&] { return kinds_.first_unfinished_ == chunk_ || kinds_.find(field); });
  if (offered && kinds_.by_field_.try_emplace(field, *offered).second) kinds_.changed_.notify_all();
  return kinds_.find(field);
}

}  // namespace tallyho
