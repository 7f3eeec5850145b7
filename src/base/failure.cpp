// What went wrong and how to cure it, as a value.
#include "base/failure.h"

#include <cctype>
#include <system_error>

namespace clrscope {

std::string system_reason(int error) {
    std::string reason = std::generic_category().message(error);
    reason[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(reason[0])));
    return reason;
}

}  // namespace clrscope
