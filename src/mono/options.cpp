// Splits a profiler's description into its options.
#include "clrscope/mono/options.h"

#include <algorithm>

#include "base/process.h"

namespace clrscope::mono {

Options Options::parse(std::string_view description) {
    const std::size_t colon = description.find(':');
    Options options{std::string(description.substr(0, colon))};
    if (colon != std::string_view::npos) options.text = description.substr(colon + 1);
    for (const std::string& item : split(options.text, ',')) {
        if (item.empty()) continue;
        const std::size_t equals = item.find('=');
        options.items.push_back({item.substr(0, equals),
                                 equals == std::string::npos ? std::nullopt : std::optional(item.substr(equals + 1))});
    }
    return options;
}

const Option* Options::find(std::string_view key) const {
    const auto last = std::find_if(items.rbegin(), items.rend(), [&](const Option& item) { return item.key == key; });
    return last == items.rend() ? nullptr : &*last;
}

}  // namespace clrscope::mono
