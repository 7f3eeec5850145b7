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

// A process can name any number of files, of any size.
constexpr size_t most_symbol_bytes = size_t{1} << 30;

std::optional<std::string> place_by_build_id(const std::string& id) {
    if (id.size() <= 2 || id.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
    return std::string(debug_folder) + "/.build-id/" + id.substr(0, 2) + "/" + id.substr(2) + ".debug";
}

// The places that GDB searches, and the one where dotnet-symbol saves.
std::vector<std::string> debug_file_places(const recording::ModuleRecord& module,
                                           const std::optional<DebugLink>& link) {
    std::vector<std::string> places;
    if (const auto place = place_by_build_id(module.identity)) places.push_back(*place);
    if (link) {
        const std::string folder = module.path.substr(0, module.path.rfind('/') + 1);
        places.push_back(folder + link->file_name);
        places.push_back(folder + ".debug/" + link->file_name);
        places.push_back(std::string(debug_folder) + folder + link->file_name);
    }
    if (!module.identity.empty() && !module.path.empty()) places.push_back(module.path + ".dbg");
    return places;
}

std::optional<ElfFile> find_debug_file(const FileView& files, const recording::ModuleRecord& module,
                                       const std::optional<DebugLink>& link) {
    const auto matches = [&](const std::optional<ElfFile>& file) {
        if (!file) return false;
        return module.identity.empty() ? link && file->checksum() == link->checksum
                                       : file->build_id() == module.identity;
    };
    for (const std::string& place : debug_file_places(module, link)) {
        if (auto file = ElfFile::open(place, files); matches(file)) return file;
    }
    // A container seldom holds debug files, but its host may. The process has no say in this path but for its digits.
    const auto place = files.is_foreign() ? place_by_build_id(module.identity) : std::nullopt;
    auto file = place ? ElfFile::open(*place) : std::nullopt;
    return matches(file) ? std::move(file) : std::nullopt;
}

SymbolTable read_symbols(const FileView& files, const recording::ModuleRecord& module, size_t& room) {
    auto file = module.name == vdso_name ? ElfFile::own_vdso() : ElfFile::open(module.path, files);
    if (file && file->build_id() != module.identity) file.reset();
    std::vector<Symbol> symbols;
    if (file) file->add_functions_to(symbols, room);
    const auto debug_file = find_debug_file(files, module, file ? file->debug_link() : std::nullopt);
    if (debug_file) debug_file->add_functions_to(symbols, room);
    return SymbolTable(std::move(symbols));
}

}  // namespace

struct SymbolFiles::Tables {
    FileView files;
    std::map<std::pair<std::string, std::string>, SymbolTable> by_path_and_identity;
    size_t room = most_symbol_bytes;
};

SymbolFiles::SymbolFiles(const FileView& files) : tables_(std::make_unique<Tables>()) { tables_->files = files; }
SymbolFiles::SymbolFiles(SymbolFiles&&) noexcept = default;
SymbolFiles& SymbolFiles::operator=(SymbolFiles&&) noexcept = default;
SymbolFiles::~SymbolFiles() = default;

std::optional<std::string> SymbolFiles::name_at(const recording::ModuleRecord& module, uint64_t address) {
    if (module.managed) return std::nullopt;
    auto& known = tables_->by_path_and_identity;
    auto key = std::pair(module.path, module.identity);
    auto entry = known.find(key);
    if (entry == known.end()) {
        // Files that are absent count too, as this outlasts a continuous recording's renewals.
        const size_t cost = sizeof *entry + module.path.size() + module.identity.size();
        if (cost > tables_->room) return std::nullopt;
        tables_->room -= cost;
        entry = known.emplace(std::move(key), read_symbols(tables_->files, module, tables_->room)).first;
    }
    return entry->second.name_at(address);
}

}  // namespace clrscope::symbols
