// A client of CoreCLR's diagnostics socket.
#pragma once

#include <optional>
#include <string>
#include <vector>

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

// Lets a runtime start that waits for a tool at this connection's port.
bool resume_runtime(const Descriptor& diagnostics, Deadline deadline);
// What a runtime sends first when it has called a port.
bool take_advertisement(const Descriptor& diagnostics, Deadline deadline);

// A socket that the runtime calls, again and again, for a tool that listens there.
struct DiagnosticPort {
    std::string address;
    bool suspends = true;  // the program does not start until that tool lets it

    bool operator==(const DiagnosticPort&) const = default;
};
std::vector<DiagnosticPort> diagnostic_ports_in(const std::vector<std::string>& environment);
bool suspends_at_own_socket(const std::vector<std::string>& environment);

// The name of the variable with which `environment` switches off the socket or profilers, if there is one.
std::optional<std::string> diagnostics_switch_in(const std::vector<std::string>& environment, bool needs_socket);

}  // namespace clrscope::target
