// What pushing asks of Linux, beside HTTP.
#include "push/system.h"

#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>

namespace clrscope::push {

std::string host_name() {
    utsname names{};
    uname(&names);
    return names.nodename;
}

std::string take_environment_variable(const char* name) {
    char* const stored = std::getenv(name);
    if (!stored) return {};
    std::string value = stored;
    unsetenv(name);
    // /proc/PID/environ would still show it.
    std::fill_n(stored, value.size(), '*');
    return value;
}

}  // namespace clrscope::push
