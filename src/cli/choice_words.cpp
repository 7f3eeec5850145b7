// What to tell a user whose choice of methods came to less than was meant.
#include "cli/choice_words.h"

#include "cli/terminal.h"

namespace clrscope::cli {

using recording::Skip;

SkipWords words_for(Skip skip) {
    switch (skip) {
        case Skip::small: return {"small", "too small (--small traces them)"};
        case Skip::excluded: return {"excluded", "excluded"};
        case Skip::opted_out: return {"dont_trace", "marked [DontTrace]"};
        case Skip::tail_call: return {"tail_call", "with a tail call or jmp"};
        case Skip::runtime_async: return {"runtime_async", "runtime-async"};
        case Skip::intrinsic: return {"intrinsic", "that the JIT replaces"};
        case Skip::runtime_internal: return {"runtime_internal", "that the runtime itself calls"};
        case Skip::collectible: return {"collectible", "in collectible assemblies (trace those from launch)"};
        case Skip::not_rewritable: return {"not_rewritable", "that could not be rewritten"};
        case Skip::precompiled: return {"precompiled", "precompiled (start Mono with -O=-aot)"};
        case Skip::not_prepared: return {"not_prepared", "without probes (name them when Mono starts)"};
    }
    return {"other", "for another reason"};
}

std::string advice_on_glob(const std::string& glob) {
    if (glob.starts_with('*') && glob.ends_with('*'))
        return "A GLOB has no parameters or generic arguments, and its case matters.";
    const std::string wider = (glob.starts_with('*') ? "" : "*") + glob + (glob.ends_with('*') ? "" : "*");
    return "A GLOB must match all of Namespace.Type.Method: try " + shell_quoted(wider) + ".";
}

}  // namespace clrscope::cli
