// Changes one thread's ids by the system calls themselves. The C library's would change every thread's.
#include "base/linux/acting_as.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/last_error.h"
#include "base/linux/proc.h"

namespace clrscope {
namespace {

constexpr long unchanged_id = -1;

bool take_user(const Account& account) {
    return syscall(SYS_setresuid, unchanged_id, long{account.user}, unchanged_id) == 0;
}

bool take_groups(const Account& account) {
    // A user namespace can forbid any change of the list.
    const bool has_list = Account::own().other_groups == account.other_groups ||
                          syscall(SYS_setgroups, account.other_groups.size(), account.other_groups.data()) == 0;
    return has_list && syscall(SYS_setresgid, unchanged_id, long{account.group}, unchanged_id) == 0;
}

}  // namespace

Account Account::own() {
    Account account{geteuid(), getegid(), std::vector<gid_t>(std::max(getgroups(0, nullptr), 0))};
    std::vector<gid_t>& groups = account.other_groups;
    groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
    return account;
}

std::optional<Account> Account::of(Pid pid) {
    constexpr size_t effective = 1;
    const auto number = [](const std::string& text) { return static_cast<uid_t>(strtoul(text.c_str(), nullptr, 10)); };
    const auto users = status_of(pid, "Uid"), groups = status_of(pid, "Gid");
    if (users.size() <= effective || groups.size() <= effective) return std::nullopt;
    Account account{number(users[effective]), number(groups[effective])};
    for (const std::string& list : status_of(pid, "Groups")) {
        for (const std::string& group : split(list, ' ')) {
            if (!group.empty()) account.other_groups.push_back(number(group));
        }
    }
    return account;
}

ActingAs::ActingAs(const Account& account) {
    if (geteuid() != 0 || account.user == 0) return;
    before_ = Account::own();
    was_dumpable_ = prctl(PR_GET_DUMPABLE);
    prctl(PR_GET_PDEATHSIG, &signal_at_parents_death_);
    has_worked_ = take_groups(account) && take_user(account);
}

ActingAs::~ActingAs() {
    if (!before_) return;
    const LastErrorKept kept;
    take_user(*before_);
    take_groups(*before_);
    prctl(PR_SET_DUMPABLE, long{was_dumpable_});
    prctl(PR_SET_PDEATHSIG, long{signal_at_parents_death_});
}

}  // namespace clrscope
