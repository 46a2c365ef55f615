// Chooses among the versions of a function that Highway compiled, one for each instruction set.
//
// Highway's own dispatch lives in a shared library that takes 3 ms to load, so this stands in for it.
// A file with vector code starts like this, and calls TALLYHO_DISPATCH(function) under `#if HWY_ONCE`:
//
//   #include "base/simd.hpp"
//   #define HWY_TARGET_INCLUDE "its/own/path.cpp"
//   #include <hwy/foreach_target.h>
//   #include "base/window-inl.hpp"
#pragma once

#include <vector>

#if defined(__x86_64__) && !defined(TALLYHO_ONE_TARGET)
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
#else
#define HWY_COMPILE_ONLY_STATIC
#endif

#define TALLYHO_DISPATCH(function)                                                   \
  ::tallyho::simd::choose(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), \
                          HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))

namespace tallyho::simd {

// The baseline is what the compiler may assume: NEON on arm64, and no vectors on x86-64.
enum class Target { baseline, sse4, avx2, avx512 };

// The best that the processor has, unless $TALLYHO_SIMD or use_target() holds it lower.
Target target();
std::vector<Target> supported_targets();
// For tests. It affects the dispatches that follow.
void use_target(Target target);

template <class Function>
Function choose(Function baseline, std::type_identity_t<Function> sse4, std::type_identity_t<Function> avx2,
                std::type_identity_t<Function> avx512) {
  const Target best = target();
  if (best >= Target::avx512 && avx512 != nullptr) return avx512;
  if (best >= Target::avx2 && avx2 != nullptr) return avx2;
  if (best >= Target::sse4 && sse4 != nullptr) return sse4;
  return baseline;
}

}  // namespace tallyho::simd
