// The options that `record` and `env record` share.
#pragma once

#include <string>

#include "channel/settings.h"
#include "cli/command.h"

namespace clrscope::cli {

struct SamplingOptions {
    channel::SettingsText text;
    std::string events = "cpu";

    void add_to(CLI::App& parser);
    Expected<channel::Settings> settings() const;
};

}  // namespace clrscope::cli
