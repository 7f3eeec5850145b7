// What a watched method calls. But for learn_types, they take no lock, and no collection may run during one.
//
//     call = begin_call(method)
//     if call: while note_value(call, ...)..., start_call(call): learn_types(call)
//     the method's own body
//     if end_call(call, ending): while note_value(call, ...)..., keep_call(call): learn_types(call)
#pragma once

#include "agent/values/watched_methods.h"

namespace clrscope::agent {

struct OpenCall;

// Null if the call is not watched.
OpenCall* begin_call(const WatchedMethod* method) noexcept;
// `type` is for a slot that has none. `place` is the variable's address, or null if that cannot be had.
void note_value(OpenCall* call, uint32_t slot, const void* place, TypeHandle type) noexcept;
// This and keep_call give 1 if types must be learnt, and the values noted again.
int32_t start_call(OpenCall* call) noexcept;
// Gives 1 if the call is to be shown. Otherwise it is over. `call` may be null.
int32_t end_call(OpenCall* call, channel::Ending ending) noexcept;
int32_t keep_call(OpenCall* call) noexcept;
// For a call whose end was never told. It may be null.
void abandon_call(OpenCall* call) noexcept;
void learn_types(OpenCall* call) noexcept;

}  // namespace clrscope::agent
