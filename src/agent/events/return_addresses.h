// Tells whether a thread is still inside the calls that it was in, without stopping it.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "agent/unwind/code_map.h"

namespace clrscope::agent {

// Other words of waiting frames change when the collector moves objects. A thread that goes on overwrites these.
class ReturnAddresses {
public:
    // `snapshot` has just been unwound. On x64 a caller's own return address lies under its stack pointer.
    void find_in(const Snapshot& snapshot, Address callers_start, const CodeMap& code) {
        start_ = callers_start - sizeof(Address);
        for (size_t index = 0; index < most_words; ++index) {
            const auto word = snapshot.word_at(start_ + index * sizeof(Address));
            if (word && code.has_met_return_address(*word)) words_.emplace_back(index, *word);
        }
    }

    bool are_known() const { return !words_.empty(); }

    // They must be known.
    bool still_stand(const OwnMemory& memory) const {
        std::vector<Address> now(words_.back().first + 1);
        return memory.read(start_, {reinterpret_cast<uint8_t*>(now.data()), now.size() * sizeof(Address)}) &&
               std::ranges::all_of(words_, [&](const auto& word) { return now[word.first] == word.second; });
    }

private:
    static constexpr size_t most_words = 128;

    Address start_ = 0;
    std::vector<std::pair<size_t, Address>> words_;
};

}  // namespace clrscope::agent
