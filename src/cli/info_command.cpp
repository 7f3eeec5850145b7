// `clrscope info`: how a recording was made, and how far to trust it.
#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command.h"
#include "cli/info.h"
#include "formats/load.h"
#include "profile/from_recording.h"

namespace clrscope::cli {
namespace {

struct InfoOptions {
    Arguments files;
    bool json = false;
};

// A single file must be a recording, so it is not tried as anything else.
Expected<profile::Profile> load_file_or_folder(const std::string& path) {
    const auto files = formats::with_folders_opened({path});
    if (!files) return fail(files.error());
    if (files->front() != path) return formats::load_profile(*files);
    profile::Profile profile;
    return add_recording(profile, path).map([&] { return std::move(profile); });
}

Expected<int> run_info(InfoOptions options, const Arguments& after_dashes) {
    options.files.insert(options.files.end(), after_dashes.begin(), after_dashes.end());
    if (options.files.size() != 1) return fail_usage("info takes one FILE", "For example: clrscope info app.clrscope");
    const std::string& path = options.files[0];
    const auto profile = load_file_or_folder(path);
    if (!profile) return fail(profile.error());
    return write_output(options.json ? info_json(*profile, path) : info_text(*profile, path, Terminal::of_output()))
        .and_then([&] { return profile->intact(); })
        .map([] { return 0; });
}

}  // namespace

Command add_info_command(CLI::App& app) {
    const auto options = std::make_shared<InfoOptions>();
    CLI::App& parser = *app.add_subcommand("info", "Show how a recording was made and what it lacks");
    parser.add_option("FILE", options->files, "A recording, or a folder of periods")->type_name("");
    parser.add_flag("--json", options->json, "Print JSON");
    return {&parser, [options](const Arguments& after_dashes) { return run_info(*options, after_dashes); }};
}

}  // namespace clrscope::cli
