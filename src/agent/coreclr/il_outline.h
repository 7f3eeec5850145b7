// As much of a method's IL as tells its statements and its calls apart.
#pragma once

#include <string_view>
#include <vector>

#include "clrscope/il/opcodes.h"
#include "metadata/pe_image.h"
#include "metadata/tables.h"

namespace clrscope::agent {

struct IlStep {
    uint32_t offset = 0;
    il::Op op = il::Op::nop;
    std::string_view callee;  // as IlOutline::name
    bool is_branched_to = false;
};

// Its names point into the image.
struct IlOutline {
    std::string_view name;  // after its last dot, so that an explicit implementation has its interface method's
    bool is_virtual = false;
    std::vector<IlStep> steps;  // none if the image has no body for it
};

IlOutline outline_in_image(const metadata::PeImage& image, const metadata::Tables& tables, uint32_t method_token);

}  // namespace clrscope::agent
