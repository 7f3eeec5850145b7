// The export formats, and how a name or an output path chooses one.
#include "formats/format.h"

#include <algorithm>
#include <array>
#include <string>

namespace clrscope::formats {
namespace {

struct KnownFormat {
    std::string_view name;
    std::string_view ending;
    Format format;
};

constexpr std::array<KnownFormat, 7> known_formats{{
    {"folded", ".folded", Format::folded},
    {"hot", "", Format::hot},
    {"html", ".html", Format::html},
    {"speedscope", ".speedscope.json", Format::speedscope},
    {"chromium", ".trace.json", Format::chromium},
    {"pprof", ".pb.gz", Format::pprof},
    {"callchain", ".callchain.json", Format::callchain},
}};

constexpr const char* writable_formats =
    "The formats are html (.html), folded (.folded), speedscope (.speedscope.json), chromium (.trace.json), pprof "
    "(.pb.gz), "
    "callchain (.callchain.json) and hot (a folder).";

const KnownFormat* known_by_ending(std::string_view path) {
    const auto found = std::ranges::find_if(
        known_formats, [&](const KnownFormat& known) { return !known.ending.empty() && path.ends_with(known.ending); });
    return found == known_formats.end() ? nullptr : &*found;
}

}  // namespace

Expected<Format> format_named(std::string_view name) {
    const auto known = std::ranges::find(known_formats, name, &KnownFormat::name);
    if (known == known_formats.end())
        return fail_usage("'" + std::string(name) + "' is not a format", writable_formats);
    return known->format;
}

Expected<Format> format_of_path(std::string_view path) {
    if (const KnownFormat* known = known_by_ending(path)) return known->format;
    const char* why = path.ends_with(".json") ? ": several formats end in .json" : "";
    return fail_usage("the ending of " + std::string(path) + " does not name a format" + why,
                      std::string("Change the ending, or give --format. ") + writable_formats);
}

bool has_export_ending(std::string_view path) { return path.ends_with(".json") || known_by_ending(path) != nullptr; }

std::string_view without_export_ending(std::string_view path) {
    if (const KnownFormat* known = known_by_ending(path)) path.remove_suffix(known->ending.size());
    return path;
}

}  // namespace clrscope::formats
