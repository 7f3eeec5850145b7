// An open ELF file: its identity and the function symbols that it lists.
#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <zlib.h>

namespace clrscope::symbols {
namespace {

bool is_function(const GElf_Sym& symbol) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_shndx != SHN_UNDEF && symbol.st_size != 0;
}

}  // namespace

void ElfFile::End::operator()(Elf* elf) const { elf_end(elf); }

std::optional<ElfFile> ElfFile::open(const std::string& path) {
    // Opening a device can have effects, and opening a FIFO blocks. The flags cover a swap after this check.
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    ElfFile file;
    file.descriptor_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    if (!file.descriptor_) return std::nullopt;
    elf_version(EV_CURRENT);
    // Not mapped: a file that shrinks meanwhile would raise SIGBUS.
    file.elf_.reset(elf_begin(file.descriptor_.get(), ELF_C_READ, nullptr));
    if (elf_kind(file.elf_.get()) != ELF_K_ELF) return std::nullopt;
    return file;
}

std::optional<ElfFile> ElfFile::own_vdso() {
    const auto* const header = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
    if (header == nullptr) return std::nullopt;
    // The whole file is mapped, and its section headers come last. libelf wants memory that it may write to.
    const auto* const start = reinterpret_cast<const char*>(header);
    ElfFile file;
    file.memory_.assign(start, start + header->e_shoff + size_t{header->e_shnum} * header->e_shentsize);
    elf_version(EV_CURRENT);
    file.elf_.reset(elf_memory(file.memory_.data(), file.memory_.size()));
    if (elf_kind(file.elf_.get()) != ELF_K_ELF) return std::nullopt;
    return file;
}

std::string ElfFile::build_id() const {
    const void* id = nullptr;
    const ssize_t size = dwelf_elf_gnu_build_id(elf_.get(), &id);
    return size > 0 ? hex_of(Bytes(static_cast<const uint8_t*>(id), size)) : std::string();
}

std::optional<DebugLink> ElfFile::debug_link() const {
    GElf_Word stated = 0;
    const char* const name = dwelf_elf_gnu_debuglink(elf_.get(), &stated);
    if (name == nullptr) return std::nullopt;
    return DebugLink{std::string(file_name_of(name)), stated};
}

uint32_t ElfFile::checksum() const {
    size_t size = 0;
    const char* const content = elf_rawfile(elf_.get(), &size);
    return crc32_z(0, reinterpret_cast<const uint8_t*>(content), size);
}

void ElfFile::add_functions_to(std::vector<Symbol>& symbols) const {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == nullptr) continue;
        if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
        Elf_Data* const entries = elf_getdata(section, nullptr);
        GElf_Sym symbol;
        for (int index = 0; gelf_getsym(entries, index, &symbol) != nullptr; ++index) {
            const char* const text =
                is_function(symbol) ? elf_strptr(elf_.get(), header.sh_link, symbol.st_name) : nullptr;
            std::string_view name = text != nullptr ? text : "";
            name = name.substr(0, name.find('@'));
            if (name.empty()) continue;
            const int binding = GELF_ST_BIND(symbol.st_info);
            symbols.push_back(
                {symbol.st_value, symbol.st_size, std::string(name), binding == STB_LOCAL, binding == STB_WEAK});
        }
    }
}

}  // namespace clrscope::symbols
