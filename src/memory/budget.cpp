#include "memory/budget.hpp"

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "os/pages.hpp"

namespace tallyho {

void Budget::charge(size_t bytes) {
  size_t used = used_;
  do {
    if (bytes > limit_ - used) {
      fail("out of memory: this run needs more than ", size_text(limit_), "; try --memory ",
           size_text(2 * (used + bytes)));
    }
  } while (!used_.compare_exchange_weak(used, used + bytes));
  for (size_t peak = peak_; peak < used + bytes && !peak_.compare_exchange_weak(peak, used + bytes);) {
  }
  // Spare mappings are not charged, so they are freed as the budget fills.
  mappings_.trim_spares(available() / 2);
}

void Budget::declare(Need need) {
  declared_bytes_ += need.bytes;
  declared_records_ += need.records;
}

Charge& Charge::operator=(Charge&& other) noexcept {
  Charge old(std::move(*this));
  budget_ = other.budget_;
  bytes_ = std::exchange(other.bytes_, 0);
  return *this;
}

Charge::~Charge() {
  if (bytes_ != 0) budget_->refund(bytes_);
}

void Charge::resize(size_t bytes) {
  if (bytes > bytes_) budget_->charge(bytes - bytes_);
  if (bytes < bytes_) budget_->refund(bytes_ - bytes);
  bytes_ = bytes;
}

size_t Block::page_size() { return os::page_size(); }

Block::Block(Budget& budget, size_t size) : charge_(budget, 0) { resize(size); }

Block& Block::operator=(Block&& other) noexcept {
  Block old(std::move(*this));
  charge_ = std::move(other.charge_);
  data_ = std::exchange(other.data_, nullptr);
  return *this;
}

Block::~Block() {
  if (data_ != nullptr) charge_.budget().mappings().free(data_, size());
}

void Block::prefer_huge_pages() const {
  if (size() >= kHugePage) os::prefer_huge_pages(data_, size());
}

void Block::resize(size_t size) {
  const size_t old_size = this->size();
  const size_t new_size = round_up(size, page_size());
  if (new_size <= old_size) {
    if (new_size < old_size) charge_.budget().mappings().free(data_ + new_size, old_size - new_size);
    if (new_size == 0) data_ = nullptr;
    charge_.resize(new_size);
    return;
  }
  charge_.resize(new_size);
  char* const address = charge_.budget().mappings().grow(data_, old_size, new_size);
  if (address == nullptr) {
    charge_.resize(old_size);
    if (charge_.budget().limit() == SIZE_MAX) {
      fail("out of memory: the system gives too little for this query");
    }
    fail("out of memory: the system gives less than the budget of ", size_text(charge_.budget().limit()),
         "; try a smaller --memory");
  }
  data_ = address;
}

}  // namespace tallyho
