// The options of `record` that send its periods to Pyroscope, and what it says about that.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/command.h"
#include "push/pusher.h"

namespace clrscope::cli {

struct PushOptions {
    push::SettingsText text;
    bool is_given = false;  // even with an empty URL, as from a variable that is not set

    // --push, --service, --label, --tenant and --ca-file.
    void add_to(CLI::App& parser);
    // Nothing without --push. Call it once, before a program is launched: it takes credentials out of the environment.
    Expected<std::optional<push::Settings>> settings() const;
};

// As Pusher::start, with news on standard error.
Expected<std::unique_ptr<push::Pusher>> start_pushing(const push::Settings& settings, const std::string& folder);
// Waits a few seconds at most, and says what was sent. Fails if a period is unsent or lost.
Expected<> finish_pushing(push::Pusher& pusher);

}  // namespace clrscope::cli
