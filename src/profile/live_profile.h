// The latest samples of a recording that is still being made.
#pragma once

#include <map>

#include "profile/process_import.h"

namespace clrscope::profile {

class LiveProfile {
public:
    LiveProfile() = default;
    LiveProfile(const LiveProfile&) = delete;

    // The records must have been checked. Past the limits of a Profile, they are passed over.
    void add(uint32_t process, const recording::Record& record);
    // How far the recording has come.
    uint64_t latest_unix_ns() const;
    // Forgets the samples from before then.
    const Profile& since(uint64_t unix_ns);

private:
    void resolve_stacks(const ProcessImport& import, size_t first_sample);

    Profile profile_;
    std::map<uint32_t, ProcessImport> imports_;
    symbols::SymbolFiles symbols_;
    size_t definition_bytes_ = 0;
    bool is_within_limits_ = true;
};

}  // namespace clrscope::profile
