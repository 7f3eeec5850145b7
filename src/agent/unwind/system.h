// What unwinding needs from the operating system.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "agent/definitions.h"
#include "agent/unwind/code_source.h"
#include "agent/unwind/own_memory.h"

namespace clrscope::agent {

// Locates addresses in the modules that the system's loader has mapped.
std::unique_ptr<CodeSource> open_native_code(Definitions& definitions, const OwnMemory& memory);

// Whether a runtime's precompiled code lies in such modules too.
bool loader_maps_precompiled_code();

// What the system saved in a frame whose rule is `signal_frame`. Nothing if that lies outside the copy.
std::optional<Registers> interrupted_registers(const Snapshot& snapshot, const Registers& frame, const Rule& rule);

// Where mappings begin at or under `address`, in rising order. The last is the one that holds it, if one does.
std::vector<Address> mapping_starts_up_to(Address address);

}  // namespace clrscope::agent
