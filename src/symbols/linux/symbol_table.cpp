// Finds the symbol that covers an address, under its best-known name.
#include "symbols/linux/symbol_table.h"

#include <algorithm>
#include <tuple>

namespace clrscope::symbols {
namespace {

// Lower is better: `read` before `__read`, `free` before `cfree`, `open` before `open64`.
auto obscurity_of(const Symbol& symbol) {
    return std::tuple(symbol.is_local, symbol.name.find_first_not_of('_'), symbol.name.size(), symbol.is_weak,
                      std::string_view(symbol.name));
}

}  // namespace

SymbolTable::SymbolTable(std::vector<Symbol> symbols) : symbols_(std::move(symbols)) {
    std::ranges::sort(symbols_, [](const Symbol& left, const Symbol& right) {
        return left.start != right.start ? left.start < right.start : obscurity_of(left) > obscurity_of(right);
    });
    reach_.reserve(symbols_.size());
    uint64_t reach = 0;
    for (const Symbol& symbol : symbols_) {
        reach = std::max(reach, symbol.start + symbol.size);
        reach_.push_back(reach);
    }
}

std::optional<std::string> SymbolTable::name_at(uint64_t address) const {
    // Hand-written assembly has entry points inside other functions, so the last to start may already have ended.
    size_t index = std::ranges::upper_bound(symbols_, address, {}, &Symbol::start) - symbols_.begin();
    while (index > 0 && reach_[index - 1] > address) {
        const Symbol& symbol = symbols_[--index];
        if (address - symbol.start < symbol.size) return symbol.name;
    }
    return std::nullopt;
}

}  // namespace clrscope::symbols
