// Lets root do what another process asks for with that process's rights alone.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "base/process.h"

namespace clrscope {

// The ids are as this process sees them, even of one in a user namespace.
struct Account {
    static Account own();
    static std::optional<Account> of(Pid pid);

    uid_t user = 0;
    gid_t group = 0;
    std::vector<gid_t> other_groups;
};

// For the calling thread, until it goes. It changes nothing unless this is root and the account is not. It can nest.
class ActingAs {
public:
    explicit ActingAs(const Account& account);
    ActingAs(const ActingAs&) = delete;
    ~ActingAs();

    // False if root lacks CAP_SETUID or CAP_SETGID.
    explicit operator bool() const { return has_worked_; }

private:
    std::optional<Account> before_;
    bool has_worked_ = true;
    // The kernel resets both when ids change.
    int was_dumpable_ = 0;
    int signal_at_parents_death_ = 0;
};

}  // namespace clrscope
