// The stat functions, which glibc exports only since 2.33. On x64 and arm64 its struct is the kernel's.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clrscope {

int status_at(int folder, const char* path, void* status, int flags) __asm__("fstatat");
int status_of_path(const char* path, void* status) __asm__("stat");
int status_of_link(const char* path, void* status) __asm__("lstat");
int status_of_descriptor(int file, void* status) __asm__("fstat");

int status_at(int folder, const char* path, void* status, int flags) {
    return static_cast<int>(syscall(SYS_newfstatat, folder, path, status, flags));
}

int status_of_path(const char* path, void* status) { return status_at(AT_FDCWD, path, status, 0); }
int status_of_link(const char* path, void* status) { return status_at(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW); }
int status_of_descriptor(int file, void* status) { return static_cast<int>(syscall(SYS_fstat, file, status)); }

}  // namespace clrscope
