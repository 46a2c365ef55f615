#include "input/zip_links.hpp"

#include <algorithm>

#include "input/zip_directory.hpp"

namespace tallyho::input {
namespace {

class StringStream final : public Stream {
 public:
  StringStream(std::string bytes, Budget& budget) : Stream(budget), bytes_(std::move(bytes)) {}

 private:
  size_t produce(std::span<char> into) override {
    const size_t size = bytes_.copy(into.data(), into.size());
    bytes_.erase(0, size);
    return size;
  }

  std::string bytes_;
};

bool could_be_a_path(std::string_view bytes) {
  return !bytes.empty() &&
         std::ranges::none_of(bytes, [](char byte) { return byte == '\n' || byte == '\0'; });
}

}  // namespace

bool ZipLinks::hold_back(Member& member) {
  constexpr size_t kLongestTarget = 1024;
  const std::string_view bytes = member.stream->peek(kLongestTarget + 1);
  if (bytes.size() > kLongestTarget || !could_be_a_path(bytes)) return false;
  const size_t memory = sizeof(Held) + member.path.size() + bytes.size();
  if (memory_ + memory > kMemory) {
    has_let_through_ = true;
    return false;
  }
  memory_ += memory;
  held_.push_back({{std::move(member.path), member.changed}, std::string(bytes), zip_checksum(bytes)});
  return true;
}

bool ZipLinks::mark(uint32_t checksum) {
  const auto link = std::ranges::find_if(
      held_, [&](const Held& held) { return !held.is_link && held.checksum == checksum; });
  if (link == held_.end()) return !has_let_through_;
  link->is_link = true;
  return true;
}

std::optional<Member> ZipLinks::release() {
  if (held_.empty()) {
    memory_ = 0;
    return std::nullopt;
  }
  Held held = std::move(held_.front());
  held_.pop_front();
  if (!held.is_link) held.member.stream = std::make_unique<StringStream>(std::move(held.bytes), budget_);
  return std::move(held.member);
}

}  // namespace tallyho::input
