// Decodes one process's records and checks that each refers only to what came before it.
#pragma once

#include <functional>
#include <unordered_set>

#include "recording/decoder.h"

namespace clrscope::recording {

class RecordDecoder {
public:
    explicit RecordDecoder(StringRoom string_room = new_string_room()) : decoder_(std::move(string_room)) {}

    // What `on_record` is given is consistent: a ProcessRecord comes first, every id in it is defined, a managed frame
    // has a method, a native frame a module, and a sample a thread and a stack. Enums may hold unknown values.
    Expected<> decode(Bytes records, const std::function<void(const Record&)>& on_record);

    // For a stream that starts its numbering again. False unless all that it keeps is defined.
    bool renew(bool forgets_code, std::span<const Id> stacks, std::span<const Id> threads);

private:
    bool admit(const ProcessRecord& record);
    bool admit(const ThreadRecord& record);
    bool admit(const ModuleRecord& record);
    bool admit(const MethodRecord& record);
    bool admit(const FrameRecord& record);
    bool admit(const StacksRecord& record);
    bool admit(const SampleRecord& record);
    bool admit(const SymbolRecord& record);
    bool admit(const LineRecord& record);
    bool admit(const auto& /*refers_to_nothing*/) { return true; }

    Decoder decoder_;
    Record record_;
    bool has_process_ = false;
    std::unordered_set<Id> threads_;
    uint64_t modules_ = 0;
    uint64_t methods_ = 0;
    uint64_t frames_ = 0;
    uint64_t stacks_ = 0;
};

}  // namespace clrscope::recording
