// CoreCLR, for an agent that runs beside another profiler. Only the one in the main slot may rewrite methods.
#pragma once

#include "agent/coreclr/adapter.h"

namespace clrscope::agent {

class GuestAdapter final : public CoreClrAdapter {
public:
    using CoreClrAdapter::CoreClrAdapter;

    std::string notice() const override;
    Expected<> prepare_for(const channel::Settings& settings, bool attached) override;
    Expected<std::unique_ptr<StackEditor>> open_async_stacks(Definitions& definitions,
                                                             const OwnMemory& memory) override;
    Expected<> start_rewriting(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end) override;
};

}  // namespace clrscope::agent
