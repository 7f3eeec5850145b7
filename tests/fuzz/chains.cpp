// Fuzzes the reader of call-chain profiles, and the parser of the names in them.
#include "base/file.h"
#include "callchain/names.h"
#include "callchain/read.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace clrscope;
    const auto chains = callchain::parse_chains(text_of({data, size}), "input");
    if (!chains) return 0;
    for (const std::string& name : chains->names())
        callchain::parse_method_name(name).map(&callchain::MethodName::text);
    return 0;
}
