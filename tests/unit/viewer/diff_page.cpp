// For tests/browser: writes a page of differences whose verdicts the test dictates.
#include <cstdio>
#include <fstream>

#include "formats/load.h"
#include "viewer/page.h"

namespace {

using namespace clrscope;

// A line of `changes_path` is NAME BEFORE AFTER IS_NOISE.
Expected<> write_page_of(const char* before_path, const char* after_path, const char* changes_path, const char* path) {
    const auto before = formats::load_profile({before_path});
    if (!before) return fail(before.error());
    const auto after = formats::load_profile({after_path});
    if (!after) return fail(after.error());
    auto output = formats::LineWriter::to_file(path);
    if (!output) return fail(output.error());

    std::vector<viewer::MethodChange> changes;
    std::ifstream lines(changes_path);
    for (viewer::MethodChange change; lines >> change.name >> change.before >> change.after >> change.is_noise;) {
        changes.push_back(change);
    }
    return viewer::write_diff_page(*before, *after, after->metrics().front(), changes, std::move(*output),
                                   {"<A note>"});
}

}  // namespace

int main(int count, char** words) {
    const auto written = count == 5 ? write_page_of(words[1], words[2], words[3], words[4])
                                    : Expected<>(fail("usage: diff_page BEFORE AFTER CHANGES OUT"));
    if (!written) std::fprintf(stderr, "%s\n", written.error().cause.c_str());
    return written ? 0 : 1;
}
