// Decodes one process's records and checks that each refers only to what came before it.
#include "recording/record_decoder.h"

#include <algorithm>

namespace clrscope::recording {
namespace {

bool is_defined(Id id, uint64_t defined) { return id != 0 && id <= defined; }

}  // namespace

Expected<> RecordDecoder::decode(Bytes records, const std::function<void(const Record&)>& on_record) {
    for (;;) {
        const auto found = decoder_.next(records, record_);
        if (!found) return fail(found.error());
        if (!*found) return {};
        const bool admitted = std::visit([this](const auto& record) { return admit(record); }, record_);
        if (!admitted || !has_process_) return fail("a record refers to something that was never defined");
        on_record(record_);
    }
}

bool RecordDecoder::renew(bool forgets_code, std::span<const Id> stacks, std::span<const Id> threads) {
    if (!std::ranges::all_of(stacks, [this](Id stack) { return is_defined(stack, stacks_); })) return false;
    if (!std::ranges::all_of(threads, [this](Id thread) { return threads_.contains(thread); })) return false;
    decoder_ = Decoder();
    threads_ = {threads.begin(), threads.end()};
    stacks_ = stacks.size();
    if (forgets_code) modules_ = methods_ = frames_ = 0;
    return true;
}

bool RecordDecoder::admit(const ProcessRecord& /*record*/) {
    has_process_ = true;
    return true;
}

bool RecordDecoder::admit(const ThreadRecord& record) {
    threads_.insert(record.thread);
    return true;
}

bool RecordDecoder::admit(const ModuleRecord& /*record*/) {
    ++modules_;
    return true;
}

bool RecordDecoder::admit(const MethodRecord& record) {
    ++methods_;
    return record.module <= modules_;
}

bool RecordDecoder::admit(const FrameRecord& record) {
    ++frames_;
    if (record.what == FrameKind::managed && record.method == 0) return false;
    if (record.what == FrameKind::native && record.module == 0) return false;
    return record.method <= methods_ && record.module <= modules_;
}

bool RecordDecoder::admit(const StacksRecord& record) {
    if (record.parent > stacks_) return false;
    stacks_ += record.frames.size();
    return std::ranges::all_of(record.frames, [this](Id frame) { return is_defined(frame, frames_); });
}

bool RecordDecoder::admit(const SampleRecord& record) {
    return threads_.contains(record.thread) && is_defined(record.stack, stacks_);
}

bool RecordDecoder::admit(const SymbolRecord& record) { return is_defined(record.module, modules_); }

bool RecordDecoder::admit(const LineRecord& record) { return is_defined(record.frame, frames_); }

}  // namespace clrscope::recording
