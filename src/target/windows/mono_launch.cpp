// Mono has no module on Windows.
#include "target/mono_launch.h"

#include "base/process.h"

namespace clrscope::target {

Expected<Variables> mono_variables(const std::string& /*module*/, bool /*needs_probes*/) {
    return fail("clrscope does not profile Mono on Windows", "Run the program on .NET Framework, or on Linux.");
}

Variables mono_host_variables(const std::string& /*module*/, const std::vector<std::string>& /*command*/) { return {}; }

bool is_mono_command(const std::vector<std::string>& command) {
    const std::string_view name = file_name_of(command.at(0));
    return is_mono_executable(name.substr(0, name.rfind('.')));
}

}  // namespace clrscope::target
