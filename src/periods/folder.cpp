// The folder of a continuous recording: one file a period, within a size cap.
#include "periods/folder.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>

#include "base/path.h"
#include "base/process.h"
#include "base/system_file.h"
#include "channel/settings.h"
#include "recording/reader.h"
#include "recording/writer.h"

namespace clrscope::periods {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view period_ending = ".clrscope";
constexpr std::string_view unfinished_ending = ".unfinished";
// Another tool may be writing a younger one.
constexpr std::chrono::minutes age_of_a_leftover{10};
// Others may add and remove files, so the folder is listed again and again, but a large one only now and then.
constexpr size_t files_listed_for_each_write = 100;

bool is_digit_character(char each) { return each >= '0' && each <= '9'; }

bool is_period_name(std::string_view name) {
    constexpr std::string_view start = "00000000T000000.000Z-";
    const auto fits = [](char wanted, char each) { return wanted == '0' ? is_digit_character(each) : each == wanted; };
    if (!name.ends_with(period_ending)) return false;
    name.remove_suffix(period_ending.size());
    if (!std::ranges::equal(start, name.substr(0, start.size()), fits)) return false;
    const size_t dash = name.rfind('-');
    return dash >= start.size() && dash + 1 < name.size() &&
           std::ranges::all_of(name.substr(dash + 1), is_digit_character);
}

bool is_unfinished_name(std::string_view name) {
    return name.starts_with('.') && name.ends_with(unfinished_ending) && name.size() > unfinished_ending.size() &&
           is_period_name(name.substr(1, name.size() - unfinished_ending.size() - 1));
}

bool is_recording(const fs::path& path) {
    std::array<uint8_t, 16> start{};
    const auto count = InputFile::open(path_text(path)).and_then([&](InputFile&& file) { return file.read(start); });
    return count && recording::starts_as_recording(text_of(Bytes(start).first(*count)));
}

Expected<uint64_t> write_parts(const std::string& path, const Period& period) {
    auto writer = recording::Writer::open(path);
    if (!writer) return fail(writer.error());
    for (uint32_t number = 0; number < period.size(); ++number) {
        if (const auto written = writer->write(number, period[number].records); !written) return fail(written.error());
    }
    return writer->size();
}

}  // namespace

std::string file_name_for(const Part& first) {
    const uint64_t ms = first.start_unix_ns / 1'000'000;
    return fmt::format("{:%Y%m%dT%H%M%S}.{:03}Z-{}-{}{}", fmt::gmtime(static_cast<std::time_t>(ms / 1000)), ms % 1000,
                       channel::expand_output_pattern("{name}", first.program, 0), first.pid, period_ending);
}

Expected<Folder> Folder::open(const std::string& path, uint64_t most_bytes) {
    Folder folder;
    folder.path_ = path_of(path);
    folder.most_bytes_ = most_bytes;
    // A name that ends in a separator would be followed.
    const fs::path itself = (folder.path_ / "").lexically_normal().parent_path();
    if (is_planted(path_text(itself))) return fail(planted_output(path));
    std::error_code error;
    fs::create_directories(folder.path_, error);
    if (error) {
        return fail("cannot make the folder " + path + ": " + system_reason(error.value()),
                    "With --every, -o names a folder. Choose one that you can write.");
    }
    auto trial = OutputFile::open(path_text(folder.path_ / (".clrscope-" + std::to_string(current_process_id()))));
    if (!trial) return fail(trial.error());
    trial->discard_if_unused();
    return folder;
}

Expected<std::string> Folder::write(const Period& period) {
    std::error_code error;
    fs::create_directories(path_, error);  // someone may have cleared it away
    Part naming{
        .program = period.front().program, .pid = period.front().pid, .start_unix_ns = period.front().start_unix_ns};
    while (fs::exists(fs::symlink_status(path_ / file_name_for(naming), error))) naming.start_unix_ns += 1'000'000;
    const std::string name = file_name_for(naming);

    const fs::path unfinished = path_ / ("." + name + std::string(unfinished_ending));
    fs::remove(unfinished, error);  // a link there must not be followed
    auto bytes = write_parts(path_text(unfinished), period);
    if (bytes) fs::rename(unfinished, path_ / name, error);
    if (bytes && error) bytes = fail("cannot write " + path_text(path_ / name) + ": " + system_reason(error.value()));
    if (!bytes) {
        fs::remove(unfinished, error);
        return fail(bytes.error());
    }
    bytes_ += *bytes;
    return path_text(path_ / name);
}

Expected<> Folder::make_fit(const std::string& newest) {
    bool is_stock_fresh = writes_until_stock_-- == 0;
    if (is_stock_fresh) take_stock();
    while (bytes_ > most_bytes_) {
        if (oldest_.empty()) {
            // Files have gone since, unless none of those listed could.
            if (is_stock_fresh) return {};
            take_stock();
            is_stock_fresh = true;
            continue;
        }
        const File file = std::move(oldest_.back());
        oldest_.pop_back();
        if (file.name == file_name_of(newest)) continue;
        std::error_code error;
        if (fs::remove(path_ / file.name, error)) is_stock_fresh = false;
        if (error) {
            return fail(
                "cannot remove the old period " + path_text(path_ / file.name) + ": " + system_reason(error.value()),
                "The folder stays above --max-size until it has gone.");
        }
        bytes_ -= std::min(bytes_, file.bytes);
    }
    return {};
}

void Folder::take_stock() {
    std::vector<File> files;
    std::error_code error, ignored;
    for (fs::directory_iterator entry(path_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::string name = path_text(entry->path().filename());
        if (entry->is_symlink(ignored) || !entry->is_regular_file(ignored)) continue;
        if (is_unfinished_name(name) &&
            fs::file_time_type::clock::now() - entry->last_write_time(ignored) > age_of_a_leftover)
            fs::remove(entry->path(), ignored);
        if (!is_period_name(name) || !is_recording(entry->path())) continue;
        if (const uint64_t bytes = entry->file_size(ignored); !ignored) files.push_back({std::move(name), bytes});
    }
    bytes_ = 0;
    for (const File& file : files) bytes_ += file.bytes;
    writes_until_stock_ = files.size() / files_listed_for_each_write;

    // Enough to last until the next listing.
    std::ranges::sort(files, {}, &File::name);
    const uint64_t excess = bytes_ - std::min(bytes_, most_bytes_);
    size_t count = 0;
    for (uint64_t freed = 0; freed < excess; ++count) freed += files[count].bytes;
    files.resize(std::min(files.size(), count + 2 * writes_until_stock_ + 1));
    oldest_ = {files.rbegin(), files.rend()};
}

}  // namespace clrscope::periods
