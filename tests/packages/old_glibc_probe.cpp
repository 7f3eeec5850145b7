// Linked as an agent is. When preloaded, it calls what src/old_glibc supplies, and prints the results as JSON.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds patience(60);

template <class Wait>
void print_wait(const char* name, Wait wait) {
    const auto start = Clock::now();
    const bool has_succeeded = wait();
    const std::chrono::duration<double, std::milli> waited = Clock::now() - start;
    std::printf(R"("%s": [%d, %f], )", name, has_succeeded, waited.count());
}

void print_waits() {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable never;
    print_wait("condition", [&] { return never.wait_for(lock, patience, [] { return false; }); });

    std::timed_mutex timed;
    print_wait("free_lock", [&] { return timed.try_lock_for(patience); });
    std::thread([&] { print_wait("held_lock", [&] { return timed.try_lock_for(patience); }); }).join();
    timed.unlock();
}

void print_sizes() {
    struct stat status{};
    const auto size = [&](int result) { return result == 0 ? status.st_size : -errno; };
    const int file = open("link", O_RDONLY | O_CLOEXEC);
    std::printf(R"("stat": %ld, )", size(stat("link", &status)));
    std::printf(R"("lstat": %ld, )", size(lstat("link", &status)));
    std::printf(R"("fstat": %ld, )", size(fstat(file, &status)));
    std::printf(R"("missing": %ld, )", size(stat("missing", &status)));
    close(file);
}

[[gnu::noinline]] void refuse() { throw std::runtime_error("refused"); }

[[gnu::constructor]] void probe() {
    std::printf("{");
    print_waits();
    print_sizes();
    try {
        refuse();
    } catch (const std::exception& error) {
        std::printf("\"caught\": \"%s\"}\n", error.what());
    }
}

}  // namespace
