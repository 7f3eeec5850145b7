// The part of the agent that stays for the life of the process, and starts a run whenever it is asked to.
#pragma once

#include <memory>
#include <mutex>

#include "agent/run.h"

namespace clrscope::agent {

// How a program was told to start.
struct StartUp {
    static StartUp in_environment();

    std::string tool_channel;    // of the tool that launched it, which has the last word
    std::string output_pattern;  // if it is to record itself
    channel::SettingsText settings;
};

// It is never destroyed: its thread outlives the runtime and the destructors of static objects.
class Resident {
public:
    explicit Resident(RuntimeAdapter& runtime) : runtime_(runtime) {}

    // False if the agent is not wanted: its tool has gone, or its settings are wrong.
    bool start_with_program(const StartUp& start_up);
    // From now on tools can connect.
    bool listen_for_tools();
    // The program is exiting: ends the current run, and starts no other.
    void shut_down();

    // The current run, or the last one, or none.
    std::shared_ptr<Run> run() const;

private:
    bool start_for_tool(const std::string& channel_name);
    Expected<> start_for_file(const StartUp& start_up);
    bool serve(Descriptor connection, bool attached);
    void start_run(const RunPlan& plan, std::unique_ptr<Output> output);

    RuntimeAdapter& runtime_;
    std::mutex starting_;
    bool is_shut_down_ = false;
    mutable std::mutex run_mutex_;
    std::shared_ptr<Run> run_;
};

}  // namespace clrscope::agent
