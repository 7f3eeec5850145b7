// Which method some code is, in a form that needs nothing more from Mono.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "agent/mono/loaded_images.h"

namespace clrscope::agent {

struct MethodIdentity {
    std::shared_ptr<const LoadedImage> home;
    uint32_t token = 0;
    std::shared_ptr<const metadata::MethodName> name;  // if it has no home
};

MethodIdentity identity_of(mono::Method method, const LoadedImages& images);

// None for any other kind of method.
std::optional<std::string> dynamic_method_name(mono::Method method);

// As C# would spell it, without namespaces.
std::string brief_name_of(mono::Type type);

}  // namespace clrscope::agent
