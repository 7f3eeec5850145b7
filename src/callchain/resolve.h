// Finds the method that a name in a call-chain profile stands for.
#pragma once

#include <string>
#include <string_view>

#include "callchain/references.h"

namespace clrscope::callchain {

struct Method {
    std::string identity;  // the same for every spelling of one method of one instantiation
    size_t overloads = 1;  // how many of the type's methods have the name
    std::string chosen;    // if several do, the first: "Shop.Cart.Add(int)"
};

// A failure's cause is the reason that the name does not resolve.
Expected<Method> resolve(std::string_view name, const References& references);

}  // namespace clrscope::callchain
