// Finds the symbol that covers an address, under its best-known name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "symbols/elf_file.h"

namespace clrscope::symbols {

class SymbolTable {
public:
    explicit SymbolTable(std::vector<Symbol> symbols);

    // Never merely the nearest: in a stripped library, that is some other function.
    std::optional<std::string> name_at(uint64_t address) const;

private:
    std::vector<Symbol> symbols_;  // by start; of aliases, the best is last
    std::vector<uint64_t> reach_;  // for each symbol, the highest end of it and those before it
};

}  // namespace clrscope::symbols
