// The files that `record` writes: the recording, and an export if -o names one.
#include "cli/record_output.h"

#include "channel/settings.h"
#include "cli/exporting.h"
#include "cli/layout.h"

namespace clrscope::cli {

Expected<RecordOutput> RecordOutput::open(const std::string& pattern, const std::string& program, int pid) {
    if (pattern == "-")
        return fail_usage("a recording cannot go to standard output", "Give -o a file: -o app.clrscope");
    RecordOutput output;
    output.pattern_ = pattern.empty() ? channel::default_output_pattern : pattern;
    output.program_ = program;
    output.recording_ = channel::expand_output_pattern(output.pattern_, program, pid);

    const auto is_export = is_export_path(output.recording_);
    if (!is_export) return fail(is_export.error());
    if (*is_export) {
        auto file = OutputFile::open(output.recording_);
        if (!file) return fail(file.error());
        file->discard_if_unused();
        output.export_ = output.recording_;
        output.recording_ = std::string(formats::without_export_ending(output.recording_)) + ".clrscope";
    }
    auto writer = recording::Writer::open(output.recording_);
    if (!writer) return fail(writer.error());
    output.writer_ = std::move(*writer);
    return output;
}

Expected<> RecordOutput::name_after(int pid) {
    if (pattern_.find("{pid}") == std::string::npos) return {};
    writer_.discard_if_unused();
    return open(pattern_, program_, pid).map([this](RecordOutput&& renamed) { *this = std::move(renamed); });
}

Expected<> RecordOutput::write_export() const {
    if (!export_) return {};
    return export_recording(recording_, *export_).map([this] {
        write_message(paragraph(Terminal::of_messages(), "Wrote " + shell_quoted(*export_) + "."));
    });
}

}  // namespace clrscope::cli
