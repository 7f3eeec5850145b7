// Names native functions from the ELF files on this machine.
#include "symbols/symbol_files.h"

#include <map>
#include <utility>
#include <vector>

#include "symbols/elf_file.h"
#include "symbols/linux/symbol_table.h"

namespace clrscope::symbols {
namespace {

constexpr std::string_view vdso_name = "linux-vdso.so.1";
constexpr std::string_view debug_folder = "/usr/lib/debug";

// The places that GDB searches, and the one where dotnet-symbol saves.
std::vector<std::string> debug_file_places(const recording::ModuleRecord& module,
                                           const std::optional<DebugLink>& link) {
    std::vector<std::string> places;
    const std::string& id = module.identity;
    if (id.size() > 2 && id.find_first_not_of("0123456789abcdef") == std::string::npos) {
        places.push_back(std::string(debug_folder) + "/.build-id/" + id.substr(0, 2) + "/" + id.substr(2) + ".debug");
    }
    if (link) {
        const std::string folder = module.path.substr(0, module.path.rfind('/') + 1);
        places.push_back(folder + link->file_name);
        places.push_back(folder + ".debug/" + link->file_name);
        places.push_back(std::string(debug_folder) + folder + link->file_name);
    }
    if (!id.empty()) places.push_back(module.path + ".dbg");
    return places;
}

std::optional<ElfFile> find_debug_file(const std::string& root, const recording::ModuleRecord& module,
                                       const std::optional<DebugLink>& link) {
    for (const std::string& place : debug_file_places(module, link)) {
        auto file = ElfFile::open(root + place);
        // A container seldom holds debug files, but its host may.
        if (!file && !root.empty()) file = ElfFile::open(place);
        if (!file) continue;
        const bool matches =
            module.identity.empty() ? link && file->checksum() == link->checksum : file->build_id() == module.identity;
        if (matches) return file;
    }
    return std::nullopt;
}

SymbolTable read_symbols(const std::string& root, const recording::ModuleRecord& module) {
    auto file = module.name == vdso_name ? ElfFile::own_vdso() : ElfFile::open(root + module.path);
    // A process's root goes when it exits. The build id tells whether the same path here holds the same file.
    if (!file && !root.empty() && !module.identity.empty()) file = ElfFile::open(module.path);
    if (file && file->build_id() != module.identity) file.reset();
    std::vector<Symbol> symbols;
    if (file) file->add_functions_to(symbols);
    const auto debug_file = find_debug_file(root, module, file ? file->debug_link() : std::nullopt);
    if (debug_file) debug_file->add_functions_to(symbols);
    return SymbolTable(std::move(symbols));
}

}  // namespace

struct SymbolFiles::Tables {
    std::string root;
    std::map<std::pair<std::string, std::string>, SymbolTable> by_path_and_identity;
};

SymbolFiles::SymbolFiles(std::string root) : tables_(std::make_unique<Tables>()) { tables_->root = std::move(root); }
SymbolFiles::SymbolFiles(SymbolFiles&&) noexcept = default;
SymbolFiles& SymbolFiles::operator=(SymbolFiles&&) noexcept = default;
SymbolFiles::~SymbolFiles() = default;

std::optional<std::string> SymbolFiles::name_at(const recording::ModuleRecord& module, uint64_t address) {
    if (module.managed) return std::nullopt;
    auto& known = tables_->by_path_and_identity;
    auto key = std::pair(module.path, module.identity);
    auto entry = known.find(key);
    if (entry == known.end()) entry = known.emplace(std::move(key), read_symbols(tables_->root, module)).first;
    return entry->second.name_at(address);
}

}  // namespace clrscope::symbols
