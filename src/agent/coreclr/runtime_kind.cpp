// Tells .NET Framework from CoreCLR, and both from runtimes that the agent does not know.
#include "agent/coreclr/runtime_kind.h"

#include "base/process.h"
#include "channel/settings.h"

namespace clrscope::agent {

int info_version_for_tests() {
    const std::string wanted = environment_variable("CLRSCOPE_INTERNAL_INFO_VERSION");
    if (wanted == "7") return info_versions::net_framework_462;
    return wanted == "8" ? info_versions::net_framework_472 : 0;
}

bool is_known_runtime(const Runtime& runtime) {
    if (!is_framework(runtime) || info_version_for_tests() != 0) return true;
    return runtime.info_version() >= info_versions::net_framework_462 &&
           runtime.get_runtime_information().value_or({}).type == RuntimeType::desktop_clr;
}

}  // namespace clrscope::agent
