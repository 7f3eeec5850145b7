// Checks the records that one agent sends, adds the names of native functions, and writes them.
#include "target/recorder.h"

#include "target/inspection.h"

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

Recorder::Recorder(channel::Channel channel, recording::Writer& writer, uint32_t number,
                   std::shared_ptr<symbols::SymbolFiles> own_symbols, Listener listener)
    : Receiver(std::move(channel)),
      writer_(writer),
      number_(number),
      symbols_(std::move(own_symbols)),
      listener_(std::move(listener)) {
    if (const std::string root = root_of(pid()); !root.empty()) symbols_ = std::make_shared<symbols::SymbolFiles>(root);
}

bool Recorder::is_due() const { return encoder_.bytes().size() >= most_bytes_at_once; }

Expected<> Recorder::take(Bytes records) {
    return decoder_.decode(records, [this](const recording::Record& record) { keep(record); });
}

void Recorder::keep(const recording::Record& record) {
    pass_on(record);
    if (const auto* sample = std::get_if<recording::SampleRecord>(&record)) samples_ += count_of(*sample);
    if (const auto* module = std::get_if<recording::ModuleRecord>(&record)) modules_.push_back(*module);

    const auto* frame = std::get_if<recording::FrameRecord>(&record);
    if (!frame || frame->what != recording::FrameKind::native) return;
    if (!functions_looked_up_.emplace(frame->module, frame->function).second) return;
    if (const auto name = symbols_->name_at(modules_[frame->module - 1], frame->function)) {
        pass_on(recording::SymbolRecord{frame->module, frame->function, *name});
    }
}

void Recorder::pass_on(const recording::Record& record) {
    encoder_.write(record);
    if (listener_) listener_(record);
}

Expected<> Recorder::write() {
    auto written = writer_.write(number_, encoder_.bytes());
    encoder_.clear();
    return written;
}

}  // namespace clrscope::target
