// The folder of a continuous recording: one file a period, within a size cap.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/failure.h"
#include "periods/period.h"

namespace clrscope::periods {

class Folder {
public:
    // Makes it if need be, and checks that it can be written.
    static Expected<Folder> open(const std::string& path, uint64_t most_bytes);

    // Returns the file's path. It has that name only once it is whole, and a failure leaves nothing behind.
    Expected<std::string> write(const Period& period);
    // Removes the oldest periods, of this run or another, until the rest fit. `newest` stays whatever its size.
    Expected<> make_fit(const std::string& newest);

private:
    struct File {
        std::string name;
        uint64_t bytes = 0;
    };

    void take_stock();

    std::filesystem::path path_;
    uint64_t most_bytes_ = 0;
    uint64_t bytes_ = 0;
    std::vector<File> oldest_;  // only a few, the oldest last
    size_t writes_until_stock_ = 0;
};

// Such as 20260314T091500.250Z-app-4312.clrscope, so that names sort by time.
std::string file_name_for(const Part& first);

}  // namespace clrscope::periods
