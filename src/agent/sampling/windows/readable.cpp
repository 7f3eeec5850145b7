// Whether an address can be read. It takes no lock, allocates nothing and calls nothing that might.
#include "agent/sampling/readable.h"

#include "agent/unwind/windows/regions.h"
#include "base/last_error.h"

namespace clrscope::agent {

bool is_readable(Address address) {
    const LastErrorKept of_program;
    return is_page_readable(address);
}

}  // namespace clrscope::agent
