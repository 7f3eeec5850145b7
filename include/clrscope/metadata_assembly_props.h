// The rows of an assembly's manifest and their enums, with the runtime's values.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "clrscope/ids.h"
#include "clrscope/metadata_types.h"
#include "clrscope/tokens.h"

namespace clrscope {

// CorAssemblyFlags
enum class AssemblyFlags : std::uint32_t {
    none = 0,
    public_key = 0x1,  // a reference has the whole key, not its token
    processor_architecture_mask = 0x70,
    processor_architecture_specified = 0x80,
    retargetable = 0x100,
    content_type_mask = 0xe00,
    windows_runtime = 0x200,
    disable_jit_compile_optimizer = 0x4000,
    enable_jit_compile_tracking = 0x8000,
};
template <>
inline constexpr bool is_flag_set<AssemblyFlags> = true;

// ALG_ID
enum class AssemblyHashAlgorithm : std::uint32_t {
    none = 0,
    md5 = 0x8003,
    sha1 = 0x8004,
    sha256 = 0x800c,
    sha384 = 0x800d,
    sha512 = 0x800e,
};

// CorFileFlags
enum class FileFlags : std::uint32_t {
    contains_meta_data = 0,
    contains_no_meta_data = 0x1,
};
template <>
inline constexpr bool is_flag_set<FileFlags> = true;

// CorManifestResourceFlags
enum class ManifestResourceFlags : std::uint32_t {
    visibility_mask = 0x7,
    public_access = 0x1,
    private_access = 0x2,
};
template <>
inline constexpr bool is_flag_set<ManifestResourceFlags> = true;

struct AssemblyVersion {
    std::uint16_t major = 0;
    std::uint16_t minor = 0;
    std::uint16_t build = 0;
    std::uint16_t revision = 0;

    auto operator<=>(const AssemblyVersion&) const = default;
};

struct AssemblyProps {
    std::string name{};
    AssemblyVersion version{};
    std::string culture{};  // empty when neutral
    Blob public_key{};
    AssemblyHashAlgorithm hash_algorithm = AssemblyHashAlgorithm::sha1;
    AssemblyFlags flags{};
};

struct AssemblyRefProps {
    std::string name{};
    AssemblyVersion version{};
    std::string culture{};
    Blob public_key_or_token{};
    Blob hash{};
    AssemblyFlags flags{};
};

struct FileProps {
    std::string name{};
    Blob hash{};
    FileFlags flags{};
};

struct ExportedTypeProps {
    std::string name{};        // with the namespace
    Token implementation{};    // an AssemblyRefToken, a FileToken, or the enclosing type's ExportedTypeToken
    TypeDefToken type_hint{};  // its token in that file, or nil
    TypeAttributes attributes{};
};

struct ManifestResourceProps {
    std::string name{};
    Token implementation{};  // an AssemblyRefToken or a FileToken, or nil for a resource in this file
    std::uint32_t offset = 0;
    ManifestResourceFlags flags = ManifestResourceFlags::public_access;
};

}  // namespace clrscope
