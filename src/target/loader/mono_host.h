// How the tool reaches a program that embeds Mono.
#pragma once

namespace clrscope::loader {

constexpr const char* host_library = "libclrscope-mono-host.so";
// What would follow --profile=.
constexpr const char* host_module_variable = "CLRSCOPE_MONO_MODULE";

}  // namespace clrscope::loader
