// Reads input files of any format into one Profile.
#include "formats/load.h"

#include <array>
#include <filesystem>

#include "formats/folded.h"
#include "profile/from_recording.h"

namespace clrscope::formats {
namespace {

Expected<> add_file(profile::Profile& profile, const std::string& path) {
    // A pipe can be read only once, so its name has to do.
    std::error_code ignored;
    const bool is_pipe = std::filesystem::is_fifo(path, ignored);
    const bool named_as_recording = path.ends_with(".clrscope");
    if (is_pipe && named_as_recording) return profile::add_recording(profile, path);

    auto file = InputFile::open(path);
    if (!file) return fail(file.error());
    constexpr std::string_view magic = "CLRSCOPE";
    std::array<uint8_t, magic.size() + 4> header{};
    const auto count = file->read(header);
    if (!count) return fail(count.error());
    const std::string_view start = text_of(Bytes(header).first(*count));
    // The version after the magic has zero bytes, which text has not.
    const bool has_magic = start.starts_with(magic) && start.find('\0') != std::string_view::npos;
    if (has_magic && is_pipe) {
        return fail("cannot read the recording in " + path + ": it is a pipe", "Save it to a file, and give that.");
    }
    if (has_magic || named_as_recording) return profile::add_recording(profile, path);
    if (start.empty()) return fail(path + " is empty", "Give a .clrscope recording, or a file of folded stacks.");
    return add_folded(profile, path, start, *file);
}

}  // namespace

Expected<profile::Profile> load_profile(const std::vector<std::string>& paths) {
    profile::Profile profile;
    for (const std::string& path : paths) {
        if (const auto added = add_file(profile, path); !added) return fail(added.error());
    }
    return profile;
}

}  // namespace clrscope::formats
