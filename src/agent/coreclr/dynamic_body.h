// Puts probes in a DynamicMethod, which has its body in parts and no metadata.
#pragma once

#include <string>
#include <vector>

#include "agent/tracing/selection.h"
#include "clrscope/tokens.h"

namespace clrscope::agent {

// As the runtime's DynamicResolver holds it.
struct DynamicBody {
    std::string name;
    std::vector<uint8_t> signature;
    std::vector<uint8_t> code;
    std::vector<uint8_t> locals;
    std::vector<uint8_t> exception_section;  // as in a method of an assembly, or empty
    uint32_t max_stack = 0;
};

// For `calli`, in the method's own scope of tokens.
struct ProbeSignatures {
    SignatureToken enter;
    SignatureToken leave;
};

std::vector<uint8_t> enter_probe_signature();
std::vector<uint8_t> leave_probe_signature();
// Whether it changed `body`. It counts the method in `selection`.
bool add_probes_if_wanted(DynamicBody& body, ProbeSignatures signatures, Selection& selection);

}  // namespace clrscope::agent
