// Reads a profiler's shared library in the system's format, without running any of it.
#pragma once

#include "base/file.h"
#include "target/profiler_file.h"

namespace clrscope::target {

// Its class id is set only if it declares one.
Expected<ProfilerFile> read_library_file(const std::string& path);

// For that function: what CLRSCOPE_PROFILER leaves in a library's data.
std::optional<Guid> class_id_declared_in(Bytes data);

}  // namespace clrscope::target
