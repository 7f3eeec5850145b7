// Who may open what this process makes.
#pragma once

#include <windows.h>

#include <memory>
#include <string>

namespace clrscope {

// Admits the owner of what this process makes, administrators and the system. That owner is the user, or in an
// elevated process the administrators, so the same user's other programs cannot steer it.
class OwnerOnly {
public:
    OwnerOnly();

    explicit operator bool() const { return descriptor_ != nullptr; }
    SECURITY_ATTRIBUTES* attributes() { return &attributes_; }

private:
    std::unique_ptr<void, decltype(&LocalFree)> descriptor_{nullptr, LocalFree};
    SECURITY_ATTRIBUTES attributes_{sizeof attributes_};
};

// Whether this process's user, the administrators or the system own it.
bool has_trusted_owner(HANDLE object);

// Empty if this user may not ask.
std::string user_of_process(HANDLE process);

}  // namespace clrscope
