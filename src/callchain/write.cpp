// Writes call chains as the JSON that crossgen2 reads.
#include "callchain/write.h"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "base/file.h"
#include "base/path.h"

namespace clrscope::callchain {
namespace {

uint64_t divided_up(uint64_t count, uint64_t divisor) { return count / divisor + (count % divisor == 0 ? 0 : 1); }

bool sum_fits(const Chains& chains, uint64_t divisor) {
    uint64_t room = INT32_MAX;
    for (const Edge& edge : chains.edges()) {
        const uint64_t count = divided_up(edge.count, divisor);
        if (count > room) return false;
        room -= count;
    }
    return true;
}

std::string json_string(const std::string& name) {
    return nlohmann::json(name).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

Expected<> write_in_place(const Chains& chains, const std::string& path) {
    auto lines = formats::LineWriter::to_file(path);
    return lines ? write_chains(chains, std::move(*lines)) : fail(lines.error());
}

}  // namespace

uint64_t divisor_of(const Chains& chains) {
    uint64_t divisor = 1;
    while (!sum_fits(chains, divisor)) divisor *= 10;
    return divisor;
}

Expected<> write_chains(const Chains& chains, formats::LineWriter output) {
    const uint64_t divisor = divisor_of(chains);
    const std::vector<Edge> edges = chains.sorted_edges();
    output.write_line("{");
    for (size_t next = 0; next < edges.size();) {
        const NameIndex caller = edges[next].caller;
        std::vector<std::string> callees;
        std::vector<uint64_t> counts;
        for (; next < edges.size() && edges[next].caller == caller; ++next) {
            callees.push_back(json_string(chains.names()[edges[next].callee]));
            counts.push_back(divided_up(edges[next].count, divisor));
        }
        output.write_line(fmt::format("  {}: [[{}], [{}]]{}", json_string(chains.names()[caller]),
                                      fmt::join(callees, ", "), fmt::join(counts, ", "),
                                      next < edges.size() ? "," : ""));
    }
    output.write_line("}");
    return output.finish();
}

Expected<> save_chains(const Chains& chains, const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status old = fs::status(path_of(path), error);
    if (fs::exists(old) && !fs::is_regular_file(old)) return write_in_place(chains, path);
    // A rename would replace even a file that is not to be written.
    auto probe = OutputFile::open(path);
    if (!probe) return fail(probe.error());
    probe->discard_if_unused();

    fs::path target = fs::canonical(path_of(path), error);  // so that a link stays one
    if (error) target = path_of(path);
    const fs::path draft = target.parent_path() / fmt::format(".clrscope-{:08x}", std::random_device()());
    Expected<> saved = write_in_place(chains, path_text(draft));
    if (saved) {
        if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
        fs::rename(draft, target, error);
        if (error) saved = fail(system_reason(error.value()), "Choose another place with -o.");
    }
    if (saved) return saved;
    fs::remove(draft, error);
    return fail(path + " is left as it was: " + saved.error().cause, saved.error().cure);
}

}  // namespace clrscope::callchain
