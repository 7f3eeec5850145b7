// The arguments that `report` and `export` share: files, metric and filters.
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
    // Arguments after `--` are more files.
    Expected<Selection> load(const Arguments& after_dashes) const;

private:
    SelectionRequest request_;
    std::optional<std::string> from_;
    std::optional<std::string> to_;
};

}  // namespace clrscope::cli
