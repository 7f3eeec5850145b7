// The code that Mono has generated, from its events. It is kept from the program's start, as Mono cannot list it later.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "agent/mono/method_identity.h"
#include "agent/unwind/il_map.h"
#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

class GeneratedCode {
public:
    struct Piece {
        AddressRange extent;
        std::optional<MethodIdentity> method;                       // none for a stub
        std::shared_ptr<const std::vector<IlBoundary>> boundaries;  // none without --debug
    };

    void add(Piece piece);
    void add_il_offsets(mono::CompiledCode code);
    void add_chunk(AddressRange chunk);
    void remove_chunk(Address start);

    std::optional<Piece> find(Address address) const;
    bool is_empty() const;
    // The chunks removed since the last call. They are kept only after `keep_removed(true)`.
    std::vector<AddressRange> take_removed();
    void keep_removed(bool is_wanted);

private:
    mutable std::mutex mutex_;
    std::map<Address, Piece> pieces_;  // by their starts
    std::map<Address, Address> chunks_;
    std::optional<std::vector<AddressRange>> removed_;
};

}  // namespace clrscope::agent
