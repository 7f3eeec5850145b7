// Sends finished periods to Pyroscope, on threads of its own.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "base/failure.h"
#include "push/outcome.h"
#include "push/settings.h"

namespace clrscope::push {

class Pusher {
public:
    // Unsent periods wait in a folder that it makes inside `folder`. Nothing runs before `begin`, so a program that is
    // launched until then inherits no connection.
    static Expected<std::unique_ptr<Pusher>> start(Settings settings, const std::string& folder, OnNews on_news);
    // Does not wait for the server.
    virtual ~Pusher() = default;

    // Starts the threads, with the caller's signal mask, on what an earlier run left. Only the first call counts, and
    // `push` and `finish` make one.
    virtual void begin() = 0;
    // Takes a copy of a complete recording, so the caller may then remove it. It never waits for the network.
    virtual void push(const std::string& recording) = 0;
    // Goes on sending for at most `patience` and a second. Nothing may be pushed afterwards.
    virtual Outcome finish(std::chrono::milliseconds patience) = 0;
};

}  // namespace clrscope::push
