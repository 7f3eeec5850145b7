// Keeps the source lines of stacks that were merged by name.
#include "viewer/sites.h"

#include <fmt/format.h>

#include <map>
#include <tuple>
#include <unordered_map>

namespace clrscope::viewer {
namespace {

struct SiteHash {
    size_t operator()(const Site& site) const noexcept {
        constexpr uint64_t odd = 0x9e3779b97f4a7c15;
        return (site.parent * odd + site.stack) * odd + site.line;
    }
};

class SiteTable {
public:
    SiteTable(const profile::Profile& profile, Content& content)
        : profile_(profile), content_(content), line_of_frame_(profile.frames.size()) {}

    Index site_of(Site site) {
        const auto [entry, is_new] = sites_.try_emplace(site, content_.sites.size());
        if (is_new) content_.sites.push_back(site);
        return entry->second;
    }

    // 0 for a frame without a line, and for one that `[omitted]` stands for.
    Index line_of(Index frame, Index method) {
        const profile::Frame& own = profile_.frames[frame];
        if (own.line == 0 || content_.methods[method].name != profile_.function_of(frame).name) return 0;
        if (line_of_frame_[frame] != 0) return line_of_frame_[frame];
        const Index file = file_of(profile_.files[own.file]);
        const auto [entry, is_new] = lines_.try_emplace({method, file, own.line}, content_.lines.size());
        if (is_new) content_.lines.push_back({method, file, own.line});
        return line_of_frame_[frame] = entry->second;
    }

private:
    // Without its folder, since a page gets passed around. A PDB may be of another system than this.
    Index file_of(std::string_view path) {
        const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
        const auto [entry, is_new] = files_.try_emplace(name, content_.files.size());
        if (is_new) content_.files.emplace_back(name);
        return entry->second;
    }

    const profile::Profile& profile_;
    Content& content_;
    std::vector<Index> line_of_frame_;
    std::map<std::string_view, Index> files_;
    std::map<std::tuple<Index, Index, uint32_t>, Index> lines_;
    std::unordered_map<Site, Index, SiteHash> sites_;
};

}  // namespace

std::vector<Index> add_sites(const profile::Profile& profile, std::vector<Index> stacks, size_t limit,
                             Content& content) {
    if (profile.files.size() == 1) return stacks;
    std::vector<bool> is_sampled(stacks.size());
    for (const profile::Sample& sample : profile.samples()) is_sampled[sample.stack] = true;

    SiteTable table(profile, content);
    std::vector<Index> numbers = stacks;
    std::vector<Index> last_with_line(stacks.size());
    for (size_t i = 1; i < stacks.size() && content.sites.size() <= limit; ++i) {
        if (stacks[i] == profile::empty_stack) continue;
        const auto [parent, frame] = profile.stacks[i];
        const Site site{last_with_line[parent], stacks[i], table.line_of(frame, content.stacks[stacks[i]].frame)};
        last_with_line[i] = site.line == 0 ? site.parent : table.site_of(site);
        if (is_sampled[i] && last_with_line[i] != 0) numbers[i] = content.stacks.size() + table.site_of(site);
    }
    if (content.sites.size() <= limit) return numbers;
    content.files.clear();
    content.lines.resize(1);
    content.sites.resize(1);
    content.notes.push_back(fmt::format(
        "Source lines would make over {} call paths, so the page has none. Export less with --focus, or see "
        "them with clrscope report --lines.",
        fmt::group_digits(limit)));
    return stacks;
}

}  // namespace clrscope::viewer
