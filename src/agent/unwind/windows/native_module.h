// What unwinding needs of one loaded DLL or program. It is a copy, so the module may be unloaded at any time.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "agent/unwind/unwind_info.h"
#include "recording/records.h"

namespace clrscope::agent {

struct NativeModule {
    // Nothing if there is no image at `base`, or no longer.
    static std::optional<NativeModule> read(const OwnMemory& memory, Address base);
    // False too if another image has taken its place.
    bool is_still_loaded(const OwnMemory& memory) const;

    AddressRange extent;
    recording::ModuleRecord record;
    std::vector<RuntimeFunction> functions;  // in order of address
    bool is_precompiled = false;             // a ReadyToRun or NGen image
    std::array<uint8_t, page_size> headers{};
};

}  // namespace clrscope::agent
