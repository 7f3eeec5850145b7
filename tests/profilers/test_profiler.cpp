// Hands the runtime the profiler that TEST_PROFILER names, and writes its notes to the file TEST_NOTES.
#include "test_profiler.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "clr/barrier.h"

namespace clrscope::tests {
namespace {

TestProfiler* loaded_profiler = nullptr;

auto& registered_profilers() {
    static std::map<std::string_view, detail::ProfilerClass> by_name;
    return by_name;
}

}  // namespace

TestProfiler::TestProfiler(ProfilerOptions options) : Profiler(options) {
    loaded_profiler = this;
    set_log([](std::string_view line) { note("log", line); });
}

TestProfiler::~TestProfiler() { loaded_profiler = nullptr; }

// One write a line, so that threads need no lock, which a suspended one might hold.
void note(std::string_view kind, const Json& facts) {
    static const int file = open(std::getenv("TEST_NOTES"), O_WRONLY | O_APPEND | O_CLOEXEC);
    const std::string line = Json::array({kind, facts}).dump() + '\n';
    if (write(file, line.data(), line.size()) != std::ssize(line)) std::abort();
}

void on_native_thread(FunctionRef<void()> work) {
    std::thread([&] {
        try {
            work();
        } catch (...) {
            clr::report_exception("a native thread");
        }
    }).join();
}

bool register_profiler(const char* name, const detail::ProfilerClass& declared) noexcept {
    return registered_profilers().emplace(name, declared).second;
}

extern "C" CLRSCOPE_EXPORT HResult DllGetClassObject(const Guid* wanted, const Guid* iid, com::Object** factory) {
    return detail::get_class_object(registered_profilers().at(std::getenv("TEST_PROFILER")), wanted, iid, factory);
}

extern "C" CLRSCOPE_EXPORT void test_checkpoint(const char* name, const std::uint64_t* values, int count) noexcept {
    try {
        loaded_profiler->checkpoint(name, {values, static_cast<std::size_t>(count)});
    } catch (...) {
        clr::report_exception(name);
    }
}

}  // namespace clrscope::tests
