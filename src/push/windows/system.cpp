// What pushing asks of Windows, beside HTTP.
#include "push/system.h"

#include <windows.h>

#include "base/process.h"

namespace clrscope::push {

std::string host_name() { return environment_variable("COMPUTERNAME"); }

std::string take_environment_variable(const char* name) {
    std::string value = environment_variable(name);
    SetEnvironmentVariableA(name, nullptr);
    return value;
}

}  // namespace clrscope::push
