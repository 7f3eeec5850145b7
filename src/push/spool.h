// The folder in which periods wait: first as copies of their recordings, then as the bodies of their requests.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"

namespace clrscope::push {

// It holds no state but its path, so any thread may use it.
class Spool {
public:
    using Path = std::filesystem::path;
    enum class Stage { recording, request };

    // Each tenant has its own, so that a restart with another id sends nothing to the wrong one.
    static Expected<Spool> open(const std::string& parent, const std::string& tenant);

    // Oldest first.
    std::vector<Path> files(Stage stage) const;

    Expected<Path> add_recording(const std::string& recording) const;
    // It is named after `recording`, and appears whole or not at all.
    Expected<Path> add_request(const Path& recording, std::string_view body) const;

    void remove_if_empty() const;

    // What a file takes on disk, or 0 if it is gone.
    static uint64_t space_of(const Path& file);
    static void discard(const Path& file);

private:
    Path folder_;
};

}  // namespace clrscope::push
