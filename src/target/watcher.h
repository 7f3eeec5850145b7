// Checks the calls that one agent sends, names their locals, and hands them on.
#pragma once

#include <map>
#include <optional>

#include "recording/decoder.h"
#include "symbols/pdb_search.h"
#include "target/receiver.h"
#include "target/watched_call.h"

namespace clrscope::target {

// Where the watchers of one session report.
class WatchListener {
public:
    virtual ~WatchListener() = default;

    virtual void on_call(const WatchedCall& call) = 0;
    virtual void on_status(Pid pid, const channel::WatchStatusRecord& status) = 0;
    virtual void on_notice(const std::string& text) = 0;
    virtual bool is_due() const = 0;
    virtual Expected<> write() = 0;
};

class Watcher final : public Receiver {
public:
    Watcher(channel::Channel channel, WatchListener& listener)
        : Receiver(std::move(channel)), listener_(listener), pdb_search_(FileView::of(pid()), executable_of(pid())) {}

    uint64_t samples() const override { return calls_; }
    bool is_due() const override { return listener_.is_due(); }
    Expected<> write() override { return listener_.write(); }

private:
    struct Method {
        channel::WatchedMethodRecord record;
        bool has_sought_names = false;
        std::optional<std::map<uint32_t, std::string>> local_names;  // none without a PDB
    };

    void start_frame() override { decoder_ = recording::Decoder(); }
    Expected<> take(Bytes records) override;
    Expected<> take_call(channel::CallRecord& record);
    std::optional<std::string> name_of_local(Method& method, uint32_t number);

    WatchListener& listener_;
    symbols::PdbSearch pdb_search_;
    std::map<uint32_t, Method> methods_;
    std::map<std::string, std::optional<symbols::PortablePdb>> pdbs_;  // by the assembly's identity
    recording::Decoder decoder_;
    uint64_t calls_ = 0;
};

}  // namespace clrscope::target
