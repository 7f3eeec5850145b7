// Checks the records that one agent sends, adds the names of native functions and source lines, and writes them.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "recording/encoder.h"
#include "recording/record_decoder.h"
#include "recording/writer.h"
#include "symbols/source_lines.h"
#include "symbols/symbol_files.h"
#include "target/receiver.h"

namespace clrscope::target {

class Recorder : public Receiver {
public:
    // Hears of each record that is written.
    using Listener = std::function<void(const recording::Record&)>;

    // `number` tells this process from the others in the file. `own_symbols` serve if it sees the tool's files.
    Recorder(channel::Channel channel, recording::Writer& writer, uint32_t number,
             std::shared_ptr<symbols::SymbolFiles> own_symbols, Listener listener = {})
        : Recorder(std::move(channel), &writer, number, std::move(own_symbols), std::move(listener)) {}

    uint64_t samples() const override { return samples_; }
    bool is_due() const override;
    Expected<> write() override;

protected:
    // One busy agent must not keep the tool from the others, or from Ctrl-C.
    static constexpr size_t most_bytes_in_a_turn = size_t{4} << 20;

    // One that overrides `pass_on` and `write` needs no writer.
    Recorder(channel::Channel channel, recording::Writer* writer, uint32_t number,
             std::shared_ptr<symbols::SymbolFiles> own_symbols, Listener listener);

    Expected<> take(Bytes records) override;
    Expected<> renew(const channel::Renew& renewal);
    void add_lines(symbols::SourceLines::Pace pace);
    virtual void pass_on(const recording::Record& record);

private:
    void keep(const recording::Record& record);
    void pass_on_as_seen_here(const recording::Record& record);

    recording::Writer* writer_;
    uint32_t number_;
    std::shared_ptr<symbols::SymbolFiles> symbols_;
    Listener listener_;
    const FileView files_ = FileView::of(pid());
    const Pid parent_ = parent_of(pid());
    symbols::PdbSearch pdb_search_;
    symbols::SourceLines lines_;
    recording::RecordDecoder decoder_;
    recording::Encoder encoder_;
    std::vector<recording::ModuleRecord> modules_;
    std::set<std::pair<recording::Id, uint64_t>> functions_looked_up_;
    uint64_t samples_ = 0;
};

}  // namespace clrscope::target
