// What a statically linked glibc would load from the system, and Alpine does not have: a locale and the name service.
#include <nss.h>
#include <pwd.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace {

// Where the tool later asks for this locale and the system has none, the one set here stays in use.
[[gnu::constructor]] void use_installed_locale() {
    std::error_code unknown;
    const auto prefix = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
    const char* const given = std::getenv("LOCPATH");
    const auto previous = given ? std::optional<std::string>(given) : std::nullopt;
    setenv("LOCPATH", (prefix / CLRSCOPE_LOCALE_FOLDER).c_str(), 1);
    std::setlocale(LC_CTYPE, "C.UTF-8");
    // A launched program must not inherit it.
    previous ? setenv("LOCPATH", previous->c_str(), 1) : unsetenv("LOCPATH");
}

// These two are built in. Any other that nsswitch.conf names would be a library made for another glibc.
[[gnu::constructor]] void look_up_hosts_without_modules() { __nss_configure_lookup("hosts", "files dns"); }

}  // namespace

// The linker puts these two in the place of dlopen and getpwuid, which would load libraries made for another glibc.
extern "C" void* clrscope_open_no_library(const char* /*path*/, int /*flags*/) { return nullptr; }

extern "C" passwd* clrscope_find_user(uid_t user) {
    std::FILE* const users = std::fopen("/etc/passwd", "re");
    if (!users) return nullptr;
    passwd* entry = fgetpwent(users);
    while (entry && entry->pw_uid != user) entry = fgetpwent(users);
    std::fclose(users);
    return entry;
}
