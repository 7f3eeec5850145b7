// Where a recording's records go: to the tool, or straight to a file.
#include "agent/output.h"

#include "base/system_file.h"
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

    void tell(const channel::Message& message) override { channel_.send(message); }

    bool is_stalled() const override { return channel_.unsent_bytes() > most_unsent_bytes; }

    void let_reader_catch_up() override {
        if (!is_stalled()) channel_.flush(after(std::chrono::seconds(1)));
    }

    bool wants_end() override {
        channel_.flush();
        const auto received = channel_.receive();
        has_gone_ = !received || std::holds_alternative<channel::Closed>(*received);
        return is_told_to_end_ |= !received || !std::holds_alternative<channel::NothingYet>(*received);
    }

    bool has_gone() const override { return has_gone_; }

    void close(const std::optional<Failure>& failure) override {
        if (failure) channel_.send(channel::Failed{failure->cause, failure->cure});
        channel_.flush(after(std::chrono::seconds(1)));
    }

private:
    static constexpr size_t most_unsent_bytes = size_t{1} << 20;

    channel::Channel channel_;
    bool is_told_to_end_ = false;
    bool has_gone_ = false;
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
    const Pid pid = current_process_id();
    std::string path = channel::expand_output_pattern(pattern, program_name(command_line_of(0)), pid);
    auto writer = recording::Writer::open(path);
    if (!writer) return fail(writer.error());

    // Child processes and restarts inherit the variable that names the file.
    std::optional<Descriptor> claim = claim_if_empty(path);
    if (!claim) {
        const std::string_view name = file_name_of(path);
        const size_t dot = name.rfind('.');
        const size_t ending = dot == 0 || dot == std::string_view::npos ? 0 : name.size() - dot;
        writer = recording::Writer::open(path.insert(path.size() - ending, "-" + std::to_string(pid)));
        if (!writer) return fail(writer.error());
    }
    return std::make_unique<FileOutput>(std::move(*writer), std::move(claim).value_or(Descriptor()));
}

void print_failure(const Failure& failure) {
    write_to_standard_error("clrscope: " + failure.cause + "\n" +
                            (failure.cure.empty() ? "" : "  " + failure.cure + "\n"));
}

}  // namespace clrscope::agent
