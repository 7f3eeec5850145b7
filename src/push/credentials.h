// The credentials for the server: where they come from, and keeping them out of what is shown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"

namespace clrscope::push {

struct Credentials {
    std::string authorization;         // that header's value, or empty
    std::vector<std::string> secrets;  // each form in which a server could repeat them

    // With stars in their place.
    std::string hidden_in(std::string text) const;
};

// From the environment, which then no longer has them, or from the USER:PASSWORD of a URL.
Expected<Credentials> take_credentials(std::string_view from_url);

// With stars for what stands between :// and the last @ after it.
std::string without_url_credentials(std::string text);

}  // namespace clrscope::push
