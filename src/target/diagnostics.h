// A client of CoreCLR's diagnostics socket.
#pragma once

#include <optional>
#include <string>

#include "base/local_socket.h"
#include "clrscope/guid.h"
#include "clrscope/hresult.h"

namespace clrscope::target {

// Each request takes a connection of its own. There is none if the process has no such socket.
Descriptor connect_to_diagnostics(Pid pid);

struct RuntimeIdentity {
    std::string entry_assembly;
    std::string version;
};

// Both give nothing if no proper answer has come by the deadline.
std::optional<RuntimeIdentity> ask_identity(const Descriptor& diagnostics, Deadline deadline);
std::optional<HResult> attach_profiler(const Descriptor& diagnostics, const Guid& class_id, const std::string& path,
                                       Deadline deadline);

// The name of the variable with which `environment` switches off the socket or profilers, if there is one.
std::optional<std::string> diagnostics_switch_in(const std::vector<std::string>& environment, bool needs_socket);

}  // namespace clrscope::target
