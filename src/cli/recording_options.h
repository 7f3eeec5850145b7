// The options that `record` and `trace` share with `env`.
#pragma once

#include <string>

#include "channel/settings.h"
#include "cli/command.h"

namespace clrscope::cli {

struct RecordingOptions {
    channel::SettingsText text;

    void add_for_sampling(CLI::App& parser);
    void add_for_tracing(CLI::App& parser);
    Expected<channel::Settings> settings() const;
};

}  // namespace clrscope::cli
