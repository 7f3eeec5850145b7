// Collects what the agent still refers to when it starts its numbering again, so that all else can be forgotten.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "channel/messages.h"

namespace clrscope::agent {

class Renewal {
public:
    explicit Renewal(bool forgets_code) : message_{forgets_code} {}

    bool forgets_code() const { return message_.forgets_code; }

    // Changes `stack` to its new number. "None" stays none.
    void keep_stack(recording::Id& stack) {
        if (stack == 0) return;
        const auto [entry, is_new] = new_numbers_.try_emplace(stack, message_.stacks.size() + 1);
        if (is_new) message_.stacks.push_back(stack);
        stack = entry->second;
    }

    void keep_thread(recording::Id thread) {
        if (thread != 0 && threads_.insert(thread).second) message_.threads.push_back(thread);
    }

    const channel::Renew& message() const { return message_; }

private:
    channel::Renew message_;
    std::unordered_map<recording::Id, recording::Id> new_numbers_;
    std::unordered_set<recording::Id> threads_;
};

}  // namespace clrscope::agent
