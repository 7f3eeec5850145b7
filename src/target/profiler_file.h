// What can be told about anybody's profiler from its file, without running any of it.
#pragma once

#include <optional>
#include <string>

#include "base/failure.h"
#include "clrscope/guid.h"

namespace clrscope::target {

struct ProfilerFile {
    std::string path;  // absolute
    Guid class_id;
    bool declares_class_id = false;  // it was built with CLRSCOPE_PROFILER, so the id is right
    std::string mono_name;           // of a module for Mono, which has no class id
};

Expected<ProfilerFile> inspect_profiler(const std::string& path, const std::optional<Guid>& given_class_id);

Failure explain_no_entry_point(const std::string& path);

}  // namespace clrscope::target
