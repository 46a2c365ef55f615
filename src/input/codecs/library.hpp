// What the codecs share.
#pragma once

#include "input/codec.hpp"

namespace tallyho::input {

template <class... Size>
void* codec_allocate(void* memory, Size... factors) {
  return static_cast<CodecMemory*>(memory)->allocate((static_cast<size_t>(factors) * ...));
}

inline void codec_free(void* memory, void* address) { static_cast<CodecMemory*>(memory)->free(address); }

// Runs `call` on one of the libraries that copy zlib's four members.
template <class State>
auto with_buffers(State& state, std::string_view& in, std::span<char>& out, const auto& call) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(in.data()));
  state.avail_in = static_cast<decltype(state.avail_in)>(in.size());
  state.next_out = reinterpret_cast<decltype(state.next_out)>(out.data());
  state.avail_out = static_cast<decltype(state.avail_out)>(out.size());
  const auto result = call(&state);
  in.remove_prefix(in.size() - state.avail_in);
  out = out.last(state.avail_out);
  return result;
}

inline Codec::Outcome step_of(bool ended, bool sound) {
  if (ended) return Codec::Outcome::member_ended;
  return sound ? Codec::Outcome::more : Codec::Outcome::failed;
}

template <class Kind>
std::unique_ptr<Codec> make_codec(CodecMemory& memory) {
  return std::make_unique<Kind>(memory);
}

}  // namespace tallyho::input
