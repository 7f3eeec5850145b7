// Writes a text format line by line, so that an export need not fit in memory.
#include "formats/line_writer.h"

#include <algorithm>
#include <memory>

#include "base/file.h"

namespace clrscope::formats {

Expected<LineWriter> LineWriter::to_file(const std::string& path) {
    auto opened = OutputFile::open(path);
    if (!opened) return fail(opened.error());
    // A format may refuse its input before the first line.
    const std::shared_ptr<OutputFile> file(new OutputFile(std::move(*opened)), [](OutputFile* done) {
        done->discard_if_unused();
        delete done;
    });
    return LineWriter([file](std::string_view lines) { return file->write(bytes_of(lines)); });
}

void LineWriter::write_line(std::string_view line) {
    constexpr size_t block_size = size_t{256} << 10;
    if (!outcome_) return;
    pending_.append(line).push_back('\n');
    if (pending_.size() >= block_size) outcome_ = finish();
}

Expected<> LineWriter::finish() {
    if (outcome_) outcome_ = sink_(pending_);
    pending_.clear();
    return outcome_;
}

std::string on_one_line(std::string name) {
    std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
    // Readers that know Unicode end lines at these too: next line, line separator and paragraph separator.
    for (const std::string_view line_end : {"\u0085", "\u2028", "\u2029"}) {
        for (size_t at = 0; (at = name.find(line_end, at)) != std::string::npos;)
            name.replace(at, line_end.size(), " ");
    }
    return name;
}

}  // namespace clrscope::formats
