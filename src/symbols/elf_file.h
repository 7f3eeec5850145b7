// An open ELF file: its identity, its segments and the function symbols that it lists.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file_view.h"

struct Elf;

namespace clrscope::symbols {

struct Symbol {
    uint64_t start = 0;
    uint64_t size = 0;
    std::string name;  // without a version
    bool is_local = false;
    bool is_weak = false;
};

struct DebugLink {
    std::string file_name;
    uint32_t checksum = 0;
};

struct Segments {
    std::vector<Bytes> loaded;     // valid while the file is open
    bool has_interpreter = false;  // as a program has
};

class ElfFile {
public:
    // Nothing, unless `path` is a regular file in ELF format.
    static std::optional<ElfFile> open(const std::string& path, const FileView& files = {});
    // The library that the kernel maps into every process, this one among them.
    static std::optional<ElfFile> own_vdso();

    // ET_DYN, which is also the type of most programs.
    bool is_shared_object() const;
    // As .NET names it, such as "x64".
    std::string architecture() const;
    // Nothing if the file ends before they do, or they are over 1 GB.
    std::optional<Segments> segments() const;
    // Whether .dynsym defines it. Nothing for a file without section headers.
    std::optional<bool> exports(std::string_view name) const;
    std::vector<std::string> exports_starting_with(std::string_view prefix) const;
    // Whether .dynsym wants it from another module.
    bool imports(std::string_view name) const;

    // In hex, or empty.
    std::string build_id() const;
    std::optional<DebugLink> debug_link() const;
    // Of the whole file, as a debug link states it.
    uint32_t checksum() const;
    // From .symtab and .dynsym, as many as fit in `room` bytes, which it lessens.
    void add_functions_to(std::vector<Symbol>& symbols, size_t& room) const;

private:
    struct End {
        void operator()(Elf* elf) const;
    };

    RegularFile file_;
    std::vector<char> memory_;
    std::unique_ptr<Elf, End> elf_;
};

}  // namespace clrscope::symbols
