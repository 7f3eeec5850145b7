// Names methods and types from their tokens.
#pragma once

#include <cstdint>
#include <string>

#include "metadata/method_name.h"
#include "metadata/name_source.h"

namespace clrscope::metadata {

// `token` is a MethodDef's.
Expected<MethodDescription> describe_method(const NameSource& source, uint32_t token);

// "System.Collections.Generic.Dictionary`2+Enumerator"
Expected<std::string> metadata_type_name(const NameSource& source, uint32_t type_def);

}  // namespace clrscope::metadata
