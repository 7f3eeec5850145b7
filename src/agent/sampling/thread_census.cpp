// Tells whether this process's threads have changed, far more cheaply than listing them.
#include "agent/sampling/thread_census.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "base/file.h"

namespace clrscope::agent {

// The folder lists "." and ".." and then the threads, oldest first, and has a link for each of these.
ThreadCensus take_thread_census() {
    const Descriptor folder(open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    struct stat status{};
    if (fstat(folder.get(), &status) != 0) return {};
    lseek(folder.get(), static_cast<off_t>(status.st_nlink) - 1, SEEK_SET);
    dirent64 last{};
    syscall(SYS_getdents64, folder.get(), &last, sizeof last);
    return {status.st_nlink - 2, std::atoi(last.d_name)};
}

}  // namespace clrscope::agent
