#pragma once

#include "aggregate/hasher.hpp"
#include "base/monitor.hpp"
#include "memory/budget.hpp"
#include "spill/temp_file.hpp"

namespace tallyho::spill {

// What all the stages of one run share.
struct Workspace {
  Budget& budget;
  TempFile& temp;
  Monitor& monitor;
  aggregate::Hasher hasher;
};

}  // namespace tallyho::spill
