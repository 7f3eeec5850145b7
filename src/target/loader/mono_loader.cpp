// The module that `clrscope run` has Mono load. It loads the user's, and tells the tool how that went, as Mono would
// not.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>

#include "channel/settings.h"
#include "target/loader/tool.h"

namespace clrscope::loader {
namespace {

// As Mono does it.
Report start_module(const std::string& path, const std::string& description) {
    if (access(path.c_str(), R_OK) != 0) return {Step::read, HResult::fail, {system_reason(errno)}};
    void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    const std::string entry = "mono_profiler_init_" + description.substr(0, description.find(':'));
    void* const start = library ? dlsym(library, entry.c_str()) : nullptr;
    if (!start) return {Step::link, HResult::fail, {dlerror()}};
    reinterpret_cast<void (*)(const char*)>(start)(description.c_str());
    return {Step::initialize, HResult::ok};
}

}  // namespace
}  // namespace clrscope::loader

extern "C" [[gnu::visibility("default")]] void mono_profiler_init_clrscope_loader(const char* /*description*/) try {
    using namespace clrscope;
    using namespace clrscope::loader;
    const Tool tool{connect_to(environment_variable(channel_variable))};  // which may have gone
    tool.report(
        start_module(environment_variable(mono_path_variable), environment_variable(mono_description_variable)));
} catch (...) {  // NOLINT(bugprone-empty-catch): the tool sees the connection close without a report
}
