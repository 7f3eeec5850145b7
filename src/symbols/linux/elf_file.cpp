// An open ELF file: its identity, its segments and the function symbols that it lists.
#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

namespace clrscope::symbols {
namespace {

// libelf reads a part whole, and a file with holes can have parts of any size at no cost.
constexpr uint64_t most_bytes_read = uint64_t{1} << 30;
constexpr size_t longest_symbol_name = 16384;

bool is_of_bearable_size(Elf* elf) {
    uint64_t total = 0;
    size_t names = 0;
    GElf_Shdr of_names{};
    if (elf_getshdrstrndx(elf, &names) == 0) gelf_getshdr(elf_getscn(elf, names), &of_names);
    if (of_names.sh_size > most_bytes_read || (of_names.sh_flags & SHF_COMPRESSED) != 0) return false;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type == SHT_NOBITS) continue;
        // Code and debugging information are never read.
        const char* const name = header.sh_type == SHT_PROGBITS ? elf_strptr(elf, names, header.sh_name) : nullptr;
        if (name != nullptr && std::strcmp(name, ".gnu_debuglink") != 0) continue;
        if (header.sh_type == SHT_STRTAB && (header.sh_flags & SHF_COMPRESSED) != 0) return false;
        total += std::min(header.sh_size, most_bytes_read + 1);
    }
    return total <= most_bytes_read;
}

bool is_function(const GElf_Sym& symbol) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_shndx != SHN_UNDEF && symbol.st_size != 0;
}

GElf_Ehdr header_of(Elf* elf) {
    GElf_Ehdr header{};
    gelf_getehdr(elf, &header);
    return header;
}

// Calls `visit(symbol, name)` for each entry of the sections of that type. Returns whether there was such a section.
bool visit_symbols(Elf* elf, GElf_Word section_type, const auto& visit) {
    bool found = false;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type != section_type) continue;
        found = true;
        Elf_Data* const entries = elf_getdata(section, nullptr);
        GElf_Sym symbol;
        for (int index = 0; gelf_getsym(entries, index, &symbol) != nullptr; ++index) {
            const char* const text = elf_strptr(elf, header.sh_link, symbol.st_name);
            const std::string_view name(text, text != nullptr ? strnlen(text, longest_symbol_name) : 0);
            visit(symbol, name.substr(0, name.find('@')));
        }
    }
    return found;
}

}  // namespace

void ElfFile::End::operator()(Elf* elf) const { elf_end(elf); }

std::optional<ElfFile> ElfFile::open(const std::string& path, const FileView& files) {
    auto opened = files.open(path);
    if (!opened) return std::nullopt;
    // A count that does not fit in the header stands elsewhere, and libelf would make room for that many sections.
    Elf64_Ehdr header{};
    opened->read_at(0, {reinterpret_cast<uint8_t*>(&header), sizeof header});
    Elf32_Ehdr narrow{};
    std::memcpy(&narrow, &header, sizeof narrow);
    const bool is_wide = header.e_ident[EI_CLASS] == ELFCLASS64;
    if (is_wide ? header.e_shnum == 0 && header.e_shoff != 0 : narrow.e_shnum == 0 && narrow.e_shoff != 0)
        return std::nullopt;

    ElfFile file;
    file.file_ = std::move(*opened);
    elf_version(EV_CURRENT);
    // Not mapped: a file that shrinks meanwhile would raise SIGBUS.
    file.elf_.reset(elf_begin(file.file_.descriptor.get(), ELF_C_READ, nullptr));
    if (elf_kind(file.elf_.get()) != ELF_K_ELF || !is_of_bearable_size(file.elf_.get())) return std::nullopt;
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

bool ElfFile::is_shared_object() const { return header_of(elf_.get()).e_type == ET_DYN; }

std::string ElfFile::architecture() const {
    const GElf_Half machine = header_of(elf_.get()).e_machine;
    switch (machine) {
        case EM_X86_64: return "x64";
        case EM_386: return "x86";
        case EM_AARCH64: return "arm64";
        case EM_ARM: return "arm";
        default: return "ELF machine " + std::to_string(machine);
    }
}

std::optional<Segments> ElfFile::segments() const {
    Segments segments;
    uint64_t room = most_bytes_read;
    for (int index = 0, count = header_of(elf_.get()).e_phnum; index < count; ++index) {
        GElf_Phdr header;
        if (gelf_getphdr(elf_.get(), index, &header) == nullptr) return std::nullopt;
        segments.has_interpreter |= header.p_type == PT_INTERP;
        if (header.p_type != PT_LOAD || header.p_filesz == 0) continue;
        if (header.p_filesz > room) return std::nullopt;
        room -= header.p_filesz;
        const Elf_Data* const data =
            elf_getdata_rawchunk(elf_.get(), static_cast<int64_t>(header.p_offset), header.p_filesz, ELF_T_BYTE);
        if (data == nullptr) return std::nullopt;
        segments.loaded.emplace_back(static_cast<const uint8_t*>(data->d_buf), data->d_size);
    }
    return segments;
}

std::optional<bool> ElfFile::exports(std::string_view name) const {
    bool found = false;
    const bool has_table = visit_symbols(elf_.get(), SHT_DYNSYM, [&](const GElf_Sym& symbol, std::string_view its) {
        found |= its == name && symbol.st_shndx != SHN_UNDEF;
    });
    return has_table ? std::optional(found) : std::nullopt;
}

std::vector<std::string> ElfFile::exports_starting_with(std::string_view prefix) const {
    std::vector<std::string> names;
    visit_symbols(elf_.get(), SHT_DYNSYM, [&](const GElf_Sym& symbol, std::string_view name) {
        if (name.starts_with(prefix) && symbol.st_shndx != SHN_UNDEF) names.emplace_back(name);
    });
    return names;
}

bool ElfFile::imports(std::string_view name) const {
    bool found = false;
    visit_symbols(elf_.get(), SHT_DYNSYM, [&](const GElf_Sym& symbol, std::string_view its) {
        found |= its == name && symbol.st_shndx == SHN_UNDEF;
    });
    return found;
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
    if (file_.size > most_bytes_read) return 0;
    // After elf_rawfile, libelf would never free the sections that it had read before.
    const Elf_Data* const whole = elf_getdata_rawchunk(elf_.get(), 0, file_.size, ELF_T_BYTE);
    return whole == nullptr ? 0 : crc32_z(0, static_cast<const uint8_t*>(whole->d_buf), whole->d_size);
}

void ElfFile::add_functions_to(std::vector<Symbol>& symbols, size_t& room) const {
    for (const GElf_Word table : {SHT_DYNSYM, SHT_SYMTAB}) {
        visit_symbols(elf_.get(), table, [&](const GElf_Sym& symbol, std::string_view name) {
            if (!is_function(symbol) || name.empty() || sizeof(Symbol) + name.size() > room) return;
            room -= sizeof(Symbol) + name.size();
            const int binding = GELF_ST_BIND(symbol.st_info);
            symbols.push_back(
                {symbol.st_value, symbol.st_size, std::string(name), binding == STB_LOCAL, binding == STB_WEAK});
        });
    }
}

}  // namespace clrscope::symbols
