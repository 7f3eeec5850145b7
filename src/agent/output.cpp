// Where a recording's records go: to the tool, or straight to a file.
#include "agent/output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "recording/writer.h"

namespace clrscope::agent {
namespace {

class ToolOutput final : public Output {
public:
    explicit ToolOutput(channel::Channel channel) : channel_(std::move(channel)) {}

    Expected<> write(Bytes records) override {
        channel_.send_records(records);
        return {};
    }

    bool is_stalled() const override { return channel_.unsent_bytes() > most_unsent_bytes; }

    void let_reader_catch_up() override {
        if (!is_stalled()) channel_.flush(after(std::chrono::seconds(1)));
    }

    bool wants_end() override {
        channel_.flush();
        const auto received = channel_.receive();
        return is_told_to_end_ |= !received || !std::holds_alternative<channel::NothingYet>(*received);
    }

    void close(const std::optional<Failure>& failure) override {
        if (failure) channel_.send(channel::Failed{failure->cause, failure->cure});
        channel_.flush(after(std::chrono::seconds(1)));
    }

private:
    static constexpr size_t most_unsent_bytes = size_t{1} << 20;

    channel::Channel channel_;
    bool is_told_to_end_ = false;
};

class FileOutput final : public Output {
public:
    FileOutput(recording::Writer writer, Descriptor claim) : writer_(std::move(writer)), claim_(std::move(claim)) {}

    Expected<> write(Bytes records) override { return writer_.write(0, records); }
    bool is_stalled() const override { return false; }
    void let_reader_catch_up() override {}
    bool wants_end() override { return false; }

    void close(const std::optional<Failure>& failure) override {
        writer_.discard_if_unused();
        if (failure) print_failure(*failure);
    }

private:
    recording::Writer writer_;
    Descriptor claim_;
};

}  // namespace

std::unique_ptr<Output> output_to_tool(channel::Channel channel) {
    return std::make_unique<ToolOutput>(std::move(channel));
}

Expected<std::unique_ptr<Output>> output_to_file(const std::string& pattern) {
    std::filesystem::path path = channel::expand_output_pattern(pattern, program_name(command_line_of(0)), getpid());
    auto writer = recording::Writer::open(path);
    if (!writer) return fail(writer.error());

    // Child processes and restarts inherit the variable that names the file. The lock covers the time while it is
    // empty.
    Descriptor claim(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    const bool is_locked = flock(claim.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_locked || lseek(claim.get(), 0, SEEK_END) > 0) {
        path.replace_filename(path.stem().string() + "-" + std::to_string(getpid()) + path.extension().string());
        writer = recording::Writer::open(path);
        if (!writer) return fail(writer.error());
    }
    return std::make_unique<FileOutput>(std::move(*writer), std::move(claim));
}

void print_failure(const Failure& failure) {
    const std::string text =
        "clrscope: " + failure.cause + "\n" + (failure.cure.empty() ? "" : "  " + failure.cure + "\n");
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace clrscope::agent
