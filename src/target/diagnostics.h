// A client of CoreCLR's diagnostics socket.
#pragma once

#include <optional>
#include <string>

#include "base/local_socket.h"
#include "clrscope/guid.h"
#include "clrscope/hresult.h"

namespace clrscope::target {

struct RuntimeIdentity {
    std::string entry_assembly;
    std::string version;
};

// A whole request, with its path, must fit in 64 KB.
constexpr size_t most_client_data = 50'000;

struct AttachRequest {
    Guid class_id;
    std::string path;
    std::string client_data;
};

// Both give nothing if no proper answer has come by the deadline.
std::optional<RuntimeIdentity> ask_identity(const Descriptor& diagnostics, Deadline deadline);
std::optional<HResult> attach_profiler(const Descriptor& diagnostics, const AttachRequest& profiler, Deadline deadline);

// The name of the variable with which `environment` switches off the socket or profilers, if there is one.
std::optional<std::string> diagnostics_switch_in(const std::vector<std::string>& environment, bool needs_socket);

}  // namespace clrscope::target
