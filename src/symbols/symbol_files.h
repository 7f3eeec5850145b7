// Names native functions from the files on this machine.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/file_view.h"
#include "recording/records.h"

namespace clrscope::symbols {

class SymbolFiles {
public:
    explicit SymbolFiles(const FileView& files = {});
    SymbolFiles(SymbolFiles&&) noexcept;
    SymbolFiles& operator=(SymbolFiles&&) noexcept;
    ~SymbolFiles();

    // The mangled name of the symbol that covers `address`. A file whose build id is not the module's names nothing.
    // For a module without a path, only this machine's debug files are searched, by its build id.
    std::optional<std::string> name_at(const recording::ModuleRecord& module, uint64_t address);

private:
    struct Tables;
    std::unique_ptr<Tables> tables_;
};

}  // namespace clrscope::symbols
