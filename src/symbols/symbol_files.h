// Names native functions from the files on this machine.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "recording/records.h"

namespace clrscope::symbols {

class SymbolFiles {
public:
    // `root` is put before each module's path, to read another process's view of the files: "/proc/12/root".
    explicit SymbolFiles(std::string root = {});
    SymbolFiles(SymbolFiles&&) noexcept;
    SymbolFiles& operator=(SymbolFiles&&) noexcept;
    ~SymbolFiles();

    // The mangled name of the symbol that covers `address`. A file whose build id is not the module's names nothing.
    std::optional<std::string> name_at(const recording::ModuleRecord& module, uint64_t address);

private:
    struct Tables;
    std::unique_ptr<Tables> tables_;
};

}  // namespace clrscope::symbols
