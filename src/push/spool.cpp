// The folder in which periods wait: first as copies of their recordings, then as the bodies of their requests.
#include "push/spool.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "base/duration.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

namespace clrscope::push {
namespace {

namespace fs = std::filesystem;

// Not .clrscope, which a search for recordings would find a second time.
constexpr const char* copy_ending = ".period";
constexpr const char* request_ending = ".request";

tl::unexpected<Failure> cannot_keep(const fs::path& folder, const std::string& reason) {
    return fail("cannot keep unsent periods in " + path_text(folder) + ": " + reason,
                "Choose a folder of your own, with free space, with -o.");
}

std::string reason_of(const std::error_code& error) { return system_reason(error.default_error_condition().value()); }

}  // namespace

Expected<Spool> Spool::open(const std::string& parent, const std::string& tenant) {
    // A tenant id may have characters that a file name may not.
    const auto checksum = crc32(0, bytes_of(tenant).data(), tenant.size());
    Spool spool;
    spool.folder_ = path_of(parent) / (tenant.empty() ? "unsent" : fmt::format("unsent-{:08x}", checksum));
    std::error_code error;
    if (fs::is_symlink(spool.folder_, error)) return cannot_keep(spool.folder_, "it is a link");
    fs::create_directories(spool.folder_, error);
    if (!error) fs::permissions(spool.folder_, fs::perms::owner_all, error);
    if (error) return cannot_keep(spool.folder_, reason_of(error));
    return spool;
}

std::vector<Spool::Path> Spool::files(Stage stage) const {
    std::vector<Path> found;
    std::error_code error, gone;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
        if (fs::is_regular_file(entry->symlink_status(gone)) &&
            entry->path().extension() == (stage == Stage::request ? request_ending : copy_ending))
            found.push_back(entry->path());
    }
    std::ranges::sort(found);
    return found;
}

Expected<Spool::Path> Spool::add_recording(const std::string& recording) const {
    std::error_code error;
    // Whoever tidies a long-running tool's folder may have removed it.
    if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
    Path copy;
    // The clock of Windows can stand still between two periods.
    for (uint64_t time = unix_time_ns(); copy.empty() || fs::exists(copy, error); ++time)
        copy = folder_ / fmt::format("{:020}-{}{}", time, current_process_id(), copy_ending);
    if (fs::copy_file(path_of(recording), copy, error)) return copy;
    discard(copy);
    return cannot_keep(folder_, reason_of(error));
}

Expected<Spool::Path> Spool::add_request(const Path& recording, std::string_view body) const {
    // If the tool dies meanwhile, its next run finds the recording and writes this again.
    const Path part = Path(recording).replace_extension(".part");
    Path request = Path(recording).replace_extension(request_ending);
    const auto written = write_file(path_text(part), body);
    std::error_code error;
    if (written) fs::rename(part, request, error);
    discard(part);
    if (!written) return fail(written.error());
    if (error) return cannot_keep(folder_, reason_of(error));
    return request;
}

void Spool::remove_if_empty() const { remove_folder_if_empty(folder_); }

uint64_t Spool::space_of(const Path& file) {
    constexpr uint64_t block = 4096;
    std::error_code gone;
    const uint64_t size = fs::file_size(file, gone);
    return gone ? 0 : (size + block - 1) / block * block;
}

void Spool::discard(const Path& file) {
    std::error_code gone;
    fs::remove(file, gone);
}

}  // namespace clrscope::push
