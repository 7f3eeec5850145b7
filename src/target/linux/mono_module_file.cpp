// What can be told about anybody's Mono profiler from its file. Mono passes over a wrong one without a word.
#include "target/linux/mono_module_file.h"

#include <algorithm>

namespace clrscope::target {

std::optional<Expected<std::string>> mono_module_name(const symbols::ElfFile& file, const std::string& path) {
    constexpr std::string_view file_prefix = "libmono-profiler-", entry_prefix = "mono_profiler_init_";
    const std::string_view file_name = file_name_of(path);
    const std::vector<std::string> entries = file.exports_starting_with("mono_profiler_");
    const auto entry =
        std::ranges::find_if(entries, [](const std::string& each) { return each.starts_with("mono_profiler_init"); });
    const auto old_entry = std::ranges::find_if(
        entries, [](const std::string& each) { return each.starts_with("mono_profiler_startup"); });
    const bool is_named_for_mono = file_name.starts_with(file_prefix);
    if (!is_named_for_mono && entry == entries.end() && old_entry == entries.end()) return std::nullopt;

    std::string name(
        is_named_for_mono ? file_name.substr(file_prefix.size(), file_name.rfind(".so") - file_prefix.size()) : "NAME");
    const std::string wanted = std::string(entry_prefix) + name;
    const bool has_wanted = is_named_for_mono && std::ranges::count(entries, wanted) != 0;
    // Mono refuses the first of these even beside a right one.
    if (old_entry != entries.end() && (!has_wanted || *old_entry == "mono_profiler_startup")) {
        return fail(path + " has the entry point " + *old_entry + ", of the profiler API that Mono 5.6 replaced",
                    "Port it to mono_profiler_create, and export only " + wanted + ".");
    }
    if (has_wanted) return name;
    if (entry == entries.end()) {
        return fail(path + " does not export " + wanted,
                    "In C++, add the line CLRSCOPE_MONO_PROFILER(Class, " + name + "). In C, export that function.");
    }
    const std::string its_name = entry->substr(std::min(entry->size(), entry_prefix.size()));
    return fail(path + " exports " + *entry + ", but Mono looks for " + wanted + " in libmono-profiler-" + name + ".so",
                its_name.empty() ? "Rename the function."
                                 : "Rename the file to libmono-profiler-" + its_name + ".so, or rename the function.");
}

}  // namespace clrscope::target
