// The collector's pauses and the JIT's work, in words and as JSON.
#pragma once

#include <string>
#include <vector>

#include "analysis/runtime_work.h"
#include "cli/json.h"

namespace clrscope::cli {

// "12 collections paused the program for 30.0 ms (1.5%), 8.00 ms at the longest"
std::string pauses_text(const analysis::CollectorWork& work);
// "10 of gen 0 (small allocation) for 20.0 ms"
std::string collection_kind_text(const analysis::CollectionKind& kind);
// The pauses, and the kinds that took the most time.
std::string collections_text(const analysis::CollectorWork& work);
std::string compilations_text(const analysis::CompilerWork& work);

// Adds the keys "gc" and "jit".
void add_runtime_work(Json& json, const analysis::RuntimeWork& work);

}  // namespace clrscope::cli
