// Takes in what one agent sends, checks it, and adds the names of native functions.
#include "target/recorder.h"

namespace clrscope::target {
namespace {

// One busy agent must not keep the tool from the others, or from Ctrl-C.
constexpr size_t most_bytes_at_once = size_t{4} << 20;

uint64_t count_of(const recording::SampleRecord& sample) {
    uint64_t count = 1;
    for (const auto& [what, amount] : sample.values) {
        if (what == recording::ValueKind::calls) return amount;
        if (what == recording::ValueKind::self_ns) count = 0;
    }
    return count;
}

}  // namespace

Recorder::Recorder(channel::Channel channel, uint32_t number, std::shared_ptr<symbols::SymbolFiles> symbols)
    : channel_(std::move(channel)),
      pid_(peer_of(channel_.socket()).pid),
      number_(number),
      symbols_(std::move(symbols)) {}

Expected<> Recorder::receive() {
    while (is_open_ && !is_due()) {
        const auto received = channel_.receive();
        if (received && std::holds_alternative<channel::NothingYet>(*received)) break;
        const auto accepted = received.and_then([this](const auto& each) { return accept(each); });
        if (accepted) continue;
        is_open_ = false;
        return fail("the recording of process " + std::to_string(pid_) + " stopped: " + accepted.error().cause,
                    accepted.error().cure);
    }
    return {};
}

bool Recorder::is_due() const { return encoder_.bytes().size() >= most_bytes_at_once; }

Expected<> Recorder::accept(const channel::Received& received) {
    if (const auto* records = std::get_if<channel::Records>(&received)) {
        return decoder_.decode(records->bytes, [this](const recording::Record& record) { keep(record); });
    }
    if (const auto* failed = std::get_if<channel::Failed>(&received)) return fail(failed->cause, failed->cure);
    const auto* hello = std::get_if<channel::Hello>(&received);
    if (hello && hello->protocol != channel::protocol_version) {
        return fail("it loaded the agent of clrscope " + hello->agent_version, "Install clrscope again, as a whole.");
    }
    if (std::holds_alternative<channel::Closed>(received)) is_open_ = false;
    return {};
}

void Recorder::keep(const recording::Record& record) {
    encoder_.write(record);
    if (const auto* sample = std::get_if<recording::SampleRecord>(&record)) samples_ += count_of(*sample);
    if (const auto* module = std::get_if<recording::ModuleRecord>(&record)) modules_.push_back(*module);

    const auto* frame = std::get_if<recording::FrameRecord>(&record);
    if (!frame || frame->what != recording::FrameKind::native) return;
    if (!functions_looked_up_.emplace(frame->module, frame->function).second) return;
    if (const auto name = symbols_->name_at(modules_[frame->module - 1], frame->function)) {
        encoder_.write(recording::SymbolRecord{frame->module, frame->function, *name});
    }
}

Expected<> Recorder::write_to(recording::Writer& writer) {
    auto written = writer.write(number_, encoder_.bytes());
    encoder_.clear();
    return written;
}

}  // namespace clrscope::target
