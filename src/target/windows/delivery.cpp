// On Windows a process opens a library where it is.
#include "target/delivery.h"

namespace clrscope::target {

bool deliver_library(Pid /*pid*/, const std::string& library, const LoadFrom& load) { return load(library); }

}  // namespace clrscope::target
