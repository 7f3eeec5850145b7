// Receives one agent's continuous recording, and gives each part of it to a gatherer.
#pragma once

#include <functional>
#include <string>

#include "periods/cutter.h"
#include "periods/gatherer.h"
#include "target/recorder.h"

namespace clrscope::periods {

class PeriodRecorder final : public target::Recorder {
public:
    // For each word of the process's command line.
    using HideSecrets = std::function<std::string(std::string)>;

    PeriodRecorder(channel::Channel channel, std::shared_ptr<symbols::SymbolFiles> own_symbols, Gatherer& gatherer,
                   HideSecrets hide_secrets = {});
    PeriodRecorder(const PeriodRecorder&) = delete;
    // Gives up the last part, however the stream has ended.
    ~PeriodRecorder() override;

    bool is_due() const override;
    Expected<> write() override;

private:
    Expected<> take(Bytes records) override;
    Expected<> hear(const channel::Received& message) override;
    void pass_on(const recording::Record& record) override;
    void begin_period(const channel::NextPeriod& next);
    void give(std::optional<Part> part);

    Gatherer& gatherer_;
    HideSecrets hide_secrets_;
    Cutter cutter_;
    uint64_t period_;
    size_t taken_bytes_ = 0;  // since the last `write`
};

}  // namespace clrscope::periods
