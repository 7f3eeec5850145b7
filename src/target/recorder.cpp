// Checks the records that one agent sends, adds the names of native functions and source lines, and writes them.
#include "target/recorder.h"

namespace clrscope::target {
namespace {

uint64_t count_of(const recording::SampleRecord& sample) {
    uint64_t count = 1;
    for (const auto& [what, amount] : sample.values) {
        if (what == recording::ValueKind::calls) return amount;
        if (what == recording::ValueKind::self_ns) count = 0;
    }
    return count;
}

// About what the tool's tables take. Most are indexed by module, method or frame.
size_t bytes_held_for(const recording::Record& record) {
    constexpr size_t for_an_entry = 64, copies_of_a_module = 4;
    if (const auto* module = std::get_if<recording::ModuleRecord>(&record)) {
        return copies_of_a_module * (sizeof *module + module->name.size() + module->path.size() +
                                     module->identity.size() + module->pdb_id.size());
    }
    const bool is_entry = std::holds_alternative<recording::FrameRecord>(record) ||
                          std::holds_alternative<recording::MethodRecord>(record) ||
                          std::holds_alternative<recording::ThreadRecord>(record);
    return is_entry ? for_an_entry : 0;
}

}  // namespace

Recorder::Recorder(channel::Channel channel, recording::Writer* writer, uint32_t number,
                   std::shared_ptr<symbols::SymbolFiles> own_symbols, Listener listener)
    : Receiver(std::move(channel)),
      writer_(writer),
      number_(number),
      symbols_(std::move(own_symbols)),
      listener_(std::move(listener)),
      pdb_search_(files_, executable_of(pid())) {
    if (files_.is_foreign()) symbols_ = std::make_shared<symbols::SymbolFiles>(files_);
}

bool Recorder::is_due() const { return encoder_.bytes().size() >= most_bytes_in_a_turn; }

Expected<> Recorder::take(Bytes records) {
    auto decoded = decoder_.decode(records, [this](const recording::Record& record) { keep(record); });
    // At once, as a container's files can be reached only while it runs.
    add_lines(symbols::SourceLines::Pace::briefly);
    return decoded;
}

Expected<> Recorder::renew(const channel::Renew& renewal) {
    if (!decoder_.renew(renewal.forgets_code, renewal.stacks, renewal.threads))
        return fail("a message refers to something that was never defined");
    if (!renewal.forgets_code) return {};
    add_lines(symbols::SourceLines::Pace::to_the_end);
    lines_ = {};
    modules_.clear();
    functions_looked_up_.clear();
    return {};
}

void Recorder::keep(const recording::Record& record) {
    pass_on_as_seen_here(record);
    hold(bytes_held_for(record));
    lines_.add(record);
    if (const auto* sample = std::get_if<recording::SampleRecord>(&record)) samples_ += count_of(*sample);
    if (const auto* module = std::get_if<recording::ModuleRecord>(&record)) modules_.push_back(*module);

    const auto* frame = std::get_if<recording::FrameRecord>(&record);
    if (!frame || frame->what != recording::FrameKind::native) return;
    if (!functions_looked_up_.emplace(frame->module, frame->function).second) return;
    if (const auto name = symbols_->name_at(modules_[frame->module - 1], frame->function)) {
        pass_on(recording::SymbolRecord{frame->module, frame->function, *name});
    }
}

// The kernel's word counts for which process it is, not the process's own.
void Recorder::pass_on_as_seen_here(const recording::Record& record) {
    if (const auto* described = std::get_if<recording::ProcessRecord>(&record)) {
        recording::ProcessRecord process = *described;
        process.is_foreign = files_.is_foreign();
        process.own_pid = process.pid == static_cast<uint32_t>(pid()) ? 0 : process.pid;
        if (process.own_pid != 0) process.parent_pid = parent_;
        process.pid = pid();
        pass_on(process);
    } else if (const auto* named = std::get_if<recording::ThreadRecord>(&record)) {
        const auto notify = [this](const std::string& text) { pass_on(recording::NoticeRecord{text}); };
        pass_on(recording::ThreadRecord{named->thread, outer_thread_id(named->os_id, notify), named->name});
    } else {
        pass_on(record);
    }
}

void Recorder::add_lines(symbols::SourceLines::Pace pace) {
    lines_.resolve(pdb_search_, pace, [this](const recording::Record& record) { pass_on(record); });
}

void Recorder::pass_on(const recording::Record& record) {
    encoder_.write(record);
    if (listener_) listener_(record);
}

Expected<> Recorder::write() {
    if (!is_open()) add_lines(symbols::SourceLines::Pace::to_the_end);
    auto written = writer_->write(number_, encoder_.bytes());
    encoder_.clear();
    return written;
}

}  // namespace clrscope::target
