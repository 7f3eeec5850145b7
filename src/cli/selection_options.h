// The arguments that `report`, `export` and `diff` share: files, metric and filters.
#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "cli/selection.h"

namespace clrscope::cli {

// The parser writes into this object, which must not move.
class SelectionOptions {
public:
    void add_to(CLI::App& parser);
    void add_metric_and_filters_to(CLI::App& parser);
    // Arguments after `--` are more files.
    Expected<Selection> load(const Arguments& after_dashes) const;

private:
    SelectionRequest request_;
    std::optional<std::string> from_;
    std::optional<std::string> to_;
};

}  // namespace clrscope::cli
