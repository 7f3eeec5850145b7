// `clrscope info`: how a recording was made, and how far to trust it.
#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command.h"
#include "cli/info.h"
#include "profile/from_recording.h"

namespace clrscope::cli {
namespace {

struct InfoOptions {
    Arguments files;
    bool json = false;
};

Expected<int> run_info(InfoOptions options, const Arguments& after_dashes) {
    options.files.insert(options.files.end(), after_dashes.begin(), after_dashes.end());
    if (options.files.size() != 1) return fail_usage("info takes one FILE", "For example: clrscope info app.clrscope");
    profile::Profile profile;
    return add_recording(profile, options.files[0])
        .and_then(
            [&] { return write_output(options.json ? info_json(profile) : info_text(profile, Terminal::of_output())); })
        .and_then([&] { return profile.intact(); })
        .map([] { return 0; });
}

}  // namespace

Command add_info_command(CLI::App& app) {
    const auto options = std::make_shared<InfoOptions>();
    CLI::App& parser = *app.add_subcommand("info", "Show how a recording was made and what it lacks");
    parser.add_option("FILE", options->files, "A recording")->type_name("");
    parser.add_flag("--json", options->json, "Print JSON");
    return {&parser, [options](const Arguments& after_dashes) { return run_info(*options, after_dashes); }};
}

}  // namespace clrscope::cli
