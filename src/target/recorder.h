// Takes in what one agent sends, checks it, and adds the names of native functions.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "channel/channel.h"
#include "recording/encoder.h"
#include "recording/record_decoder.h"
#include "recording/writer.h"
#include "symbols/symbol_files.h"

namespace clrscope::target {

class Recorder {
public:
    // `number` tells this process from the others in the file.
    Recorder(channel::Channel channel, uint32_t number, std::shared_ptr<symbols::SymbolFiles> symbols);

    channel::Channel& channel() { return channel_; }
    bool is_open() const { return is_open_; }
    // In a trace, calls.
    uint64_t samples() const { return samples_; }

    // Takes what has arrived, without waiting. After a failure nothing more is taken, and the rest is kept.
    Expected<> receive();
    // It holds so much that it takes no more until `write_to`.
    bool is_due() const;
    Expected<> write_to(recording::Writer& writer);

private:
    Expected<> accept(const channel::Received& received);
    void keep(const recording::Record& record);

    channel::Channel channel_;
    Pid pid_;
    uint32_t number_;
    std::shared_ptr<symbols::SymbolFiles> symbols_;
    recording::RecordDecoder decoder_;
    recording::Encoder encoder_;
    std::vector<recording::ModuleRecord> modules_;
    std::set<std::pair<recording::Id, uint64_t>> functions_looked_up_;
    uint64_t samples_ = 0;
    bool is_open_ = true;
};

}  // namespace clrscope::target
