// The full names of threads that were named during a recording.
#include "agent/thread_names.h"

#include "agent/system.h"

namespace clrscope::agent {
namespace {

constexpr size_t longest_system_name = 15;
constexpr size_t longest_thread_name = 200;
constexpr size_t most_thread_names = 4096;

// A name is needed after its thread has ended, so none is removed then. When there are too many, the short ones
// go, which the system may have too, or else all.
template <class Key>
void remember_name(std::unordered_map<Key, std::string>& names, Key key, std::string_view name) {
    names.erase(key);
    if (name.empty()) return;
    if (names.size() >= most_thread_names) {
        std::erase_if(names, [](const auto& entry) { return entry.second.size() <= longest_system_name; });
        if (names.size() >= most_thread_names / 2) names.clear();
    }
    names.emplace(key, name.substr(0, longest_thread_name));
}

}  // namespace

void ThreadNames::rename(ThreadId thread, OsThreadId os_thread, std::string_view name) {
    const std::lock_guard lock(mutex_);
    if (os_thread == OsThreadId{}) return remember_name(of_unstarted_, thread, name);
    remember_name(of_started_, os_thread, name);
}

void ThreadNames::assign(ThreadId thread, OsThreadId os_thread) {
    const std::lock_guard lock(mutex_);
    if (const auto named = of_unstarted_.extract(thread)) remember_name(of_started_, os_thread, named.mapped());
}

void ThreadNames::clear() {
    const std::lock_guard lock(mutex_);
    of_unstarted_ = {};
    of_started_ = {};
}

std::string ThreadNames::complete(OsThreadId os_thread, std::string_view system_name) {
    // Older versions of Windows, and of .NET Framework, give the system no names.
    if (!system_name.empty() && system_name.size() != longest_system_name) return std::string(system_name);
    {
        const std::lock_guard lock(mutex_);
        const auto known = of_started_.find(os_thread);
        if (known != of_started_.end() && known->second.starts_with(system_name)) return known->second;
    }
    return uncut_thread_name(static_cast<Pid>(os_thread), system_name);
}

}  // namespace clrscope::agent
