// Locates addresses in Mono's JIT-compiled and precompiled code.
#pragma once

#include <future>
#include <map>

#include "agent/definitions.h"
#include "agent/mono/generated_code.h"
#include "agent/unwind/code_source.h"
#include "agent/unwind/own_memory.h"
#include "clrscope/mono/threads.h"

namespace clrscope::agent {

// For the thread that made it.
class MonoCode final : public CodeSource {
public:
    MonoCode(const LoadedImages& images, GeneratedCode& generated, std::shared_future<void> runtime_ready,
             Definitions& definitions, const OwnMemory& memory);
    MonoCode(const MonoCode&) = delete;
    ~MonoCode() override { generated_.keep_removed(false); }

    std::optional<Located> locate(Address address, Position position) override;
    bool has_code_in_native_modules() const override { return true; }
    void take_unloaded(std::vector<AddressRange>& ranges) override;
    void forget_definitions() override;

private:
    std::optional<GeneratedCode::Piece> precompiled_at(Address address);
    Rule rule_at(AddressRange extent, Address address, Position position) const;
    Id define(const MethodIdentity& method);

    const LoadedImages& images_;
    GeneratedCode& generated_;
    std::shared_future<void> runtime_ready_;
    Definitions& definitions_;
    const OwnMemory& memory_;
    std::optional<mono::ToolThread> known_to_mono_;
    std::map<std::string, Id> modules_;                       // by identity
    std::map<std::pair<std::string, uint32_t>, Id> methods_;  // by that and the token, or by name
};

}  // namespace clrscope::agent
