// Names native functions from the PE files on this machine, and from the PDBs beside them.
#include "symbols/symbol_files.h"

#include <array>
#include <map>
#include <utility>

#include "base/file.h"
#include "metadata/pe_image.h"
#include "symbols/windows/image_symbols.h"

namespace clrscope::symbols {
namespace {

// The path comes from a recording. Any other kind could name a device, or a server to which Windows would log in.
bool is_on_a_drive(std::string_view path) { return path.size() > 3 && path.substr(1, 2) == ":\\"; }

bool is_same_build(const recording::ModuleRecord& module) {
    std::array<uint8_t, 4096> headers{};
    auto file = InputFile::open(module.path);
    if (!file || !file->read(headers)) return false;
    const auto image = metadata::PeImage::parse(headers, metadata::Layout::flat);
    return image && image->build_id() == module.identity;
}

}  // namespace

struct SymbolFiles::Tables {
    std::map<std::pair<std::string, std::string>, std::optional<ImageSymbols>> by_path_and_identity;
};

// All processes see the same files.
SymbolFiles::SymbolFiles(const FileView& /*files*/) : tables_(std::make_unique<Tables>()) {}
SymbolFiles::SymbolFiles(SymbolFiles&&) noexcept = default;
SymbolFiles& SymbolFiles::operator=(SymbolFiles&&) noexcept = default;
SymbolFiles::~SymbolFiles() = default;

std::optional<std::string> SymbolFiles::name_at(const recording::ModuleRecord& module, uint64_t address) {
    if (module.managed) return std::nullopt;
    const auto [entry, is_new] = tables_->by_path_and_identity.try_emplace({module.path, module.identity});
    std::optional<ImageSymbols>& symbols = entry->second;
    if (is_new && is_on_a_drive(module.path) && is_same_build(module)) symbols.emplace(module.path);
    return symbols ? symbols->name_of_function_at(address) : std::nullopt;
}

}  // namespace clrscope::symbols
