#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/fold.hpp"
#include "values/ip_address.hpp"

namespace tallyho::select {

// As 5xx is.
bool is_status_class(std::string_view text);

// The text as a filter compares it: folded, if there is a folder.
std::string folded_copy(std::string_view text, const text::CaseFolder* folder);

// The list of `FIELD in A,B`: values, status classes, addresses and subnets. Immutable.
class ValueList {
 public:
  // Case is ignored if there is a folder. Throws a usage error.
  ValueList(std::string_view list, const text::CaseFolder* folder);

  // `scratch` is cleared at will.
  bool contains(std::string_view padded, Arena& scratch) const;

  // What it holds from malloc.
  size_t memory() const { return texts_.capacity() + slots_.capacity() * sizeof(Slot) + subnets_.memory(); }

 private:
  // A text in `texts_`.
  struct Slot {
    uint32_t start = 0;
    uint32_t size = UINT32_MAX;

    bool is_free() const { return size == UINT32_MAX; }
  };

  void add_text(std::string_view text, std::vector<Slot>& added);
  std::string_view text_of(Slot slot) const { return {texts_.data() + slot.start, slot.size}; }
  size_t place_of(std::string_view text) const;
  bool has_text(std::string_view text) const;

  const text::CaseFolder* folder_;
  std::bitset<10> status_classes_;
  SubnetSet subnets_;

  std::string texts_;
  std::vector<Slot> slots_;  // A hash table with linear probing.
  uint64_t sizes_ = 0;       // Bit N: some text's size is N, modulo 64.
  size_t longest_ = 0;
};

}  // namespace tallyho::select
