// What the profiler "metadata_writing" adds to a copy of Subjects.dll.
#pragma once

#include <clrscope/metadata_emit.h>

#include "test_profiler.h"

namespace clrscope::tests {

// Makes the namespace Made, whose class Tokens has a constant for each token that the subject is to resolve.
void add_types(const Runtime& runtime, ModuleId module);
void add_to_manifest(const MetaDataEmit& emitter);

// A public static method `int NAME()` that returns `value`.
MethodDefToken add_number_method(const Runtime& runtime, ModuleId module, const MetaDataEmit& emitter,
                                 TypeDefToken type, std::string_view name, std::uint8_t value);

}  // namespace clrscope::tests
