// What can be told about anybody's Mono profiler from its file, without running any of it.
#pragma once

#include <optional>
#include <string>

#include "base/failure.h"
#include "symbols/elf_file.h"

namespace clrscope::target {

// The NAME of `--profile=NAME`, or why Mono would not load it. None for a file that is not meant for Mono.
std::optional<Expected<std::string>> mono_module_name(const symbols::ElfFile& file, const std::string& path);

}  // namespace clrscope::target
