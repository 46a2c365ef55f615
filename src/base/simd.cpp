#include "base/simd.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string_view>

namespace tallyho::simd {
namespace {

// The features are those that Highway compiles each target with.
Target best_supported() {
#if defined(__x86_64__) && !defined(TALLYHO_ONE_TARGET)
  if (!(__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
        __builtin_cpu_supports("aes"))) {
    return Target::baseline;
  }
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))) {
    return Target::sse4;
  }
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return avx512 ? Target::avx512 : Target::avx2;
#else
  return Target::baseline;
#endif
}

Target highest_allowed() {
  const char* setting = std::getenv("TALLYHO_SIMD");
  const std::string_view name = setting == nullptr ? "" : setting;
  if (name == "baseline") return Target::baseline;
  if (name == "sse4") return Target::sse4;
  return name == "avx2" ? Target::avx2 : Target::avx512;
}

std::atomic<Target>& chosen() {
  static std::atomic<Target> target = std::min(best_supported(), highest_allowed());
  return target;
}

}  // namespace

Target target() { return chosen().load(std::memory_order_relaxed); }
void use_target(Target target) { chosen() = target; }

std::vector<Target> supported_targets() {
  std::vector<Target> targets{Target::baseline, Target::sse4, Target::avx2, Target::avx512};
  targets.resize(static_cast<size_t>(best_supported()) + 1);
  return targets;
}

}  // namespace tallyho::simd
