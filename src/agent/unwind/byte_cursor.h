// Reads numbers from a range of bytes. Past the end it yields zeros and remembers that it did.
#pragma once

#include <cstdint>
#include <cstring>

#include "agent/unwind/snapshot.h"
#include "base/file.h"

namespace clrscope::agent {

class ByteCursor {
public:
    explicit ByteCursor(Bytes bytes) : rest_(bytes) {}

    bool empty() const { return rest_.empty(); }
    bool failed() const { return failed_; }
    Bytes rest() const { return rest_; }
    Address address() const { return reinterpret_cast<Address>(rest_.data()); }

    void fail() {
        failed_ = true;
        rest_ = {};
    }

    Bytes take_bytes(uint64_t count) {
        if (count > rest_.size()) {
            fail();
            return {};
        }
        const Bytes taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    template <class Number>
    Number take() {
        Number number{};
        const Bytes bytes = take_bytes(sizeof number);
        if (!bytes.empty()) std::memcpy(&number, bytes.data(), sizeof number);
        return number;
    }

    // Takes `prefix` if the bytes start with it.
    bool skip(std::initializer_list<uint8_t> prefix) {
        if (prefix.size() > rest_.size() || std::memcmp(prefix.begin(), rest_.data(), prefix.size()) != 0) return false;
        rest_ = rest_.subspan(prefix.size());
        return true;
    }

    uint64_t take_uleb128() { return take_leb128(false); }
    int64_t take_sleb128() { return static_cast<int64_t>(take_leb128(true)); }

private:
    uint64_t take_leb128(bool is_signed) {
        uint64_t number = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const auto byte = take<uint8_t>();
            number |= uint64_t{byte & 0x7fU} << shift;
            if (byte >= 0x80) continue;
            if (is_signed && (byte & 0x40) != 0 && shift < 57) number |= ~uint64_t{0} << (shift + 7);
            return number;
        }
        fail();
        return 0;
    }

    Bytes rest_;
    bool failed_ = false;
};

}  // namespace clrscope::agent
