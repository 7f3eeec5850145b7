// What follows `--profile=`: NAME:KEY=VALUE,KEY,...
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clrscope::mono {

struct Option {
    std::string key;
    std::optional<std::string> value;

    bool operator==(const Option&) const = default;
};

struct Options {
    // A value cannot hold a comma. Empty options are dropped.
    static Options parse(std::string_view description);

    // The last with this key, or null.
    const Option* find(std::string_view key) const;

    std::string name;
    std::string text;  // after the colon
    std::vector<Option> items;
};

}  // namespace clrscope::mono
