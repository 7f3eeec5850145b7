// Supplies the exception that Mono leaves out of its exception-leave event, unless the frame has a handler.
#pragma once

#include "clrscope/mono/handles.h"

namespace clrscope::mono {

// Call each straight from Mono's callback.
void remember_thrown(Object exception) noexcept;
// Null if the throw was not seen.
Object exception_in_flight() noexcept;

}  // namespace clrscope::mono
