// Reads input files of any format into one Profile.
#include "formats/load.h"

#include <array>
#include <filesystem>

#include "base/path.h"
#include "formats/folded.h"
#include "formats/speedscope_import.h"
#include "profile/from_recording.h"

namespace clrscope::formats {
namespace {

Expected<> add_file(profile::Profile& profile, const std::string& path, const InputFile::OnRead& on_read) {
    // A pipe can be read only once, so its name has to do.
    std::error_code ignored;
    const bool is_pipe = std::filesystem::is_fifo(path_of(path), ignored);
    const bool named_as_recording = path.ends_with(".clrscope");
    if (is_pipe && named_as_recording) return profile::add_recording(profile, path, on_read);

    auto file = InputFile::open(path, on_read);
    if (!file) return fail(file.error());
    constexpr std::string_view magic = "CLRSCOPE";
    std::array<uint8_t, 4096> header{};
    const auto count = file->read(header);
    if (!count) return fail(count.error());
    const std::string_view start = text_of(Bytes(header).first(*count));
    // The version after the magic has zero bytes, which text has not.
    const bool has_magic =
        start.starts_with(magic) && start.substr(0, magic.size() + 4).find('\0') != std::string_view::npos;
    if (has_magic && is_pipe) {
        return fail("cannot read the recording in " + path + ": it is a pipe", "Save it to a file, and give that.");
    }
    if (has_magic || named_as_recording) return profile::add_recording(profile, path, on_read);
    if (start.empty())
        return fail(path + " is empty", "Give a .clrscope recording, folded stacks or a speedscope file.");
    return (starts_as_json(start) ? add_speedscope : add_folded)(profile, path, start, *file);
}

}  // namespace

Expected<profile::Profile> load_profile(const std::vector<std::string>& paths, const InputFile::OnRead& on_read) {
    profile::Profile profile;
    for (const std::string& path : paths) {
        if (const auto added = add_file(profile, path, on_read); !added) return fail(added.error());
    }
    return profile;
}

}  // namespace clrscope::formats
