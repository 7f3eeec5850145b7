// Asks .NET Framework in a running process to load a profiler, through the hosting interfaces of mscoree.dll.
#pragma once

#include <cstdint>
#include <string>

#include "base/failure.h"
#include "clrscope/guid.h"
#include "clrscope/hresult.h"

namespace clrscope::target {

// Gives the runtime's answer, which may be a refusal. A failure's cause reads on from "cannot attach to PID: ".
Expected<HResult> attach_through_metahost(uint32_t pid, const Guid& class_id, const std::string& path,
                                          const std::string& client_data);

}  // namespace clrscope::target
