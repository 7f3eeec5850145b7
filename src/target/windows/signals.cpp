// Ctrl-C, Ctrl-Break and a closing console, as an event that can be waited for.
#include "target/signals.h"

#include <atomic>
#include <csignal>

#include "base/windows/handle.h"

namespace clrscope::target {
namespace {

// The handler runs on a thread of its own, perhaps after Signals has gone.
constinit std::atomic<HANDLE> interrupted = nullptr;

BOOL WINAPI note_interrupt(DWORD kind) {
    SetEvent(interrupted);
    // After these others, Windows ends the process when the handler returns, or else in five seconds.
    if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

struct Signals::Original {};

Signals::Signals() : descriptor_(owning(CreateEventW(nullptr, TRUE, FALSE, nullptr))) {
    interrupted = handle_of(descriptor_);
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

Signals::~Signals() {
    SetConsoleCtrlHandler(note_interrupt, FALSE);
    descriptor_.abandon();
}

void Signals::undo_in_child() const {}

std::optional<Interrupt> Signals::take_interrupt() {
    if (WaitForSingleObject(handle_of(descriptor_), 0) != WAIT_OBJECT_0) return std::nullopt;
    ResetEvent(handle_of(descriptor_));
    return Interrupt{SIGINT, true};
}

}  // namespace clrscope::target
