// Reads input files of any format into one Profile.
#include "formats/load.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/path.h"
#include "formats/folded.h"
#include "formats/speedscope_import.h"
#include "profile/from_recording.h"
#include "profile/join_periods.h"
#include "profile/shared_definitions.h"
#include "recording/reader.h"

namespace clrscope::formats {
namespace {

Expected<> add_file(profile::Profile& profile, const std::string& path, const InputFile::OnRead& on_read,
                    symbols::SymbolFiles& symbols) {
    // A pipe can be read only once, so its name has to do.
    std::error_code ignored;
    const bool is_pipe = std::filesystem::is_fifo(path_of(path), ignored);
    const bool named_as_recording = path.ends_with(".clrscope");
    if (is_pipe && named_as_recording) return profile::add_recording(profile, path, on_read, &symbols);

    auto file = InputFile::open(path, on_read);
    if (!file) return fail(file.error());
    std::array<uint8_t, 4096> header{};
    const auto count = file->read(header);
    if (!count) return fail(count.error());
    const std::string_view start = text_of(Bytes(header).first(*count));
    const bool has_magic = recording::starts_as_recording(start);
    if (has_magic && is_pipe) {
        return fail("cannot read the recording in " + path + ": it is a pipe", "Save it to a file, and give that.");
    }
    if (has_magic || named_as_recording) return profile::add_recording(profile, path, on_read, &symbols);
    if (start.empty())
        return fail(path + " is empty", "Give a .clrscope recording, folded stacks or a speedscope file.");
    return (starts_as_json(start) ? add_speedscope : add_folded)(profile, path, start, *file);
}

}  // namespace

Expected<std::vector<std::string>> with_folders_opened(const std::vector<std::string>& paths) {
    namespace fs = std::filesystem;
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        std::error_code error;
        if (!fs::is_directory(path_of(path), error)) {
            files.push_back(path);
            continue;
        }
        const auto first = std::ssize(files);
        for (fs::directory_iterator entry(path_of(path), error), end; !error && entry != end; entry.increment(error)) {
            if (entry->path().extension() == ".clrscope") files.push_back(path_text(entry->path()));
        }
        if (error)
            return fail("cannot read " + path + ": " + system_reason(error.value()), "Ask its owner for access.");
        if (std::ssize(files) == first)
            return fail(path + " is a directory with no recording in it",
                        "Give a file, or a folder of .clrscope files.");
        std::sort(files.begin() + first, files.end());
    }
    return files;
}

Expected<profile::Profile> load_profile(const std::vector<std::string>& paths, const InputFile::OnRead& on_read) {
    profile::Profile profile;
    profile::SharedDefinitions definitions;
    symbols::SymbolFiles symbols;
    for (const std::string& path : paths) {
        if (const auto added = add_file(profile, path, on_read, symbols); !added) return fail(added.error());
        definitions.take_latest_of(profile);
    }
    profile::join_periods(profile);
    return profile;
}

}  // namespace clrscope::formats
