// Applies the rules of a trace or a watch to the methods of one assembly, reading only its image.
#pragma once

#include <vector>

#include "agent/tracing/selection.h"
#include "agent/tracing/traced_methods.h"
#include "metadata/pe_image.h"
#include "metadata/table_names.h"

namespace clrscope::agent {

// A view of memory that stays while the assembly is loaded.
struct AssemblyImage {
    // None if it has no metadata.
    static std::optional<AssemblyImage> of(const metadata::PeImage& pe, std::string path);

    metadata::PeImage pe;
    metadata::TableNames names;
    std::shared_ptr<const recording::ModuleRecord> record;
};

// Why the runtime cannot have probes in a method, given its token and glob name.
using Veto = std::function<std::optional<Skip>(uint32_t, std::string_view)>;

struct AssemblyTraits {
    bool is_own = false;           // the application's or a package's, not the framework's
    std::optional<Skip> obstacle;  // what keeps all of its methods from being rewritten
    Veto veto;
    bool tells_of_tail_calls = false;  // the runtime has an event for them
};

// The tokens of the methods to trace. Those and the skipped ones are counted in `selection`.
std::vector<uint32_t> choose_methods(const AssemblyImage& image, const AssemblyTraits& traits, Selection& selection);

// What the method's probes pass.
std::optional<MethodId> probe_id_of(const AssemblyImage& image, uint32_t token);
std::string display_name_in(const AssemblyImage& image, uint32_t token);

}  // namespace clrscope::agent
