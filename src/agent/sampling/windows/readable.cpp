// Whether an address can be read. It takes no lock, allocates nothing and calls nothing that might.
#include "agent/sampling/readable.h"

#include "agent/unwind/windows/regions.h"

namespace clrscope::agent {

bool is_readable(Address address) {
    const DWORD error_of_program = GetLastError();
    const bool answer = is_page_readable(address);
    SetLastError(error_of_program);
    return answer;
}

}  // namespace clrscope::agent
