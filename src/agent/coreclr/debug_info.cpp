// Decodes what the runtime keeps for debuggers about a method's machine code: its IL offsets and its inlined methods.
#include "agent/coreclr/debug_info.h"

#include <algorithm>
#include <utility>

#include "agent/unwind/system.h"

namespace clrscope::agent {
namespace {

constexpr size_t largest_debug_part = size_t{1} << 20;
constexpr unsigned first_version_with_bit_fields = 10;

// Numbers in groups of four bits, the low half of a byte first. Past the end it yields zeros and remembers that it did.
class Nibbles {
public:
    explicit Nibbles(Bytes bytes) : bytes_(bytes) {}

    bool failed() const { return taken_ > 2 * bytes_.size(); }
    size_t bytes_taken() const { return (taken_ + 1) / 2; }

    // Three bits a nibble, the highest first. The fourth says that more follow.
    uint32_t number() {
        uint32_t number = 0;
        for (unsigned nibble = 8; nibble >= 8;) {
            nibble = take();
            number = number << 3 | (nibble & 7);
        }
        return number;
    }

    // The sign is the lowest bit. Adding it to an unsigned number wraps as it should.
    uint32_t difference() {
        const uint32_t coded = number();
        return (coded & 1) != 0 ? 0 - (coded >> 1) : coded >> 1;
    }

    uint64_t pointer() {
        uint64_t pointer = 0;
        for (unsigned shift = 0; shift < 64; shift += 4) pointer |= uint64_t{take()} << shift;
        return pointer;
    }

private:
    unsigned take() {
        const size_t at = taken_++;
        return failed() ? 0 : bytes_[at / 2] >> (at % 2 * 4) & 15;
    }

    Bytes bytes_;
    size_t taken_ = 0;
};

// As much of it as is mapped.
std::vector<uint8_t> copy_of_memory(const OwnMemory& memory, Address start, size_t size) {
    std::vector<uint8_t> bytes(std::min(size, largest_debug_part));
    size_t done = 0;
    while (done < bytes.size()) {
        const size_t count = std::min(bytes.size() - done, page_size - (start + done) % page_size);
        if (!memory.read(start + done, std::span(bytes).subspan(done, count))) break;
        done += count;
    }
    bytes.resize(done);
    return bytes;
}

// IL offsets are stored from the lowest of the three special ones up.
void add_boundary(std::vector<IlBoundary>& boundaries, uint32_t native_step, uint32_t stored_il_offset) {
    const uint32_t previous = boundaries.empty() ? 0 : boundaries.back().native_offset;
    boundaries.push_back({previous + native_step, stored_il_offset + IlBoundary::epilog});
}

std::optional<std::vector<IlBoundary>> boundaries_in_nibbles(Bytes bytes) {
    Nibbles stream(bytes);
    std::vector<IlBoundary> boundaries;
    for (uint32_t left = stream.number(); left != 0 && !stream.failed(); --left) {
        const uint32_t native_step = stream.number();
        add_boundary(boundaries, native_step, stream.number());
        stream.number();  // why there is a boundary
    }
    if (stream.failed() || stream.bytes_taken() != bytes.size()) return std::nullopt;
    return boundaries;
}

std::optional<std::vector<IlBoundary>> boundaries_in_bit_fields(Bytes bytes) {
    constexpr size_t reason_bits = 2;
    Nibbles header(bytes);
    const size_t count = header.number();
    const size_t native_bits = header.number() + size_t{1};
    const size_t il_bits = header.number() + size_t{1};
    size_t bit = header.bytes_taken() * 8;
    if (native_bits > 32 || il_bits > 32) return std::nullopt;
    if ((bit + count * (reason_bits + native_bits + il_bits) + 7) / 8 != bytes.size()) return std::nullopt;

    const auto field = [&](size_t width) {
        uint32_t value = 0;
        for (size_t each = 0; each < width; ++each, ++bit) value |= (bytes[bit / 8] >> bit % 8 & 1U) << each;
        return value;
    };
    std::vector<IlBoundary> boundaries;
    while (boundaries.size() < count) {
        bit += reason_bits;
        const uint32_t native_step = field(native_bits);
        add_boundary(boundaries, native_step, field(il_bits));
    }
    return boundaries;
}

std::optional<InlineTree> inline_tree_in(Bytes bytes, FunctionId function) {
    Nibbles stream(bytes);
    const uint32_t method_count = stream.number();
    const uint32_t boundary_count = stream.number();
    InlineTree tree;
    if (method_count == 0 || method_count > bytes.size() / sizeof(FunctionId)) return std::nullopt;
    Inlinee method{.call_offset = IlBoundary::prolog};
    for (uint32_t index = 0; index < method_count; ++index) {
        method.function = static_cast<FunctionId>(stream.pointer());
        method.call_offset += stream.difference();
        method.last_callee += stream.difference();
        method.earlier_sibling += stream.difference();
        if (method.last_callee != 0 && (method.last_callee <= index || method.last_callee >= method_count))
            return std::nullopt;
        if (method.function == FunctionId{} || method.earlier_sibling >= std::max(index, 1U)) return std::nullopt;
        tree.methods.push_back(method);
    }
    if (tree.methods.front().function != function) return std::nullopt;

    IlBoundary boundary{.il_offset = IlBoundary::prolog};
    while (tree.boundaries.size() < boundary_count && !stream.failed()) {
        boundary.native_offset += stream.number();
        boundary.inlinee += stream.difference();
        boundary.il_offset += stream.difference();
        stream.number();  // why there is a boundary
        if (boundary.inlinee >= method_count) return std::nullopt;
        tree.boundaries.push_back(boundary);
    }
    if (stream.failed() || stream.bytes_taken() != bytes.size()) return std::nullopt;
    return tree;
}

// What on-stack replacement needs to know of an unoptimised method's frame: a header, and a word for each local.
std::optional<size_t> size_of_patchpoint_info(const OwnMemory& memory, Address start, unsigned runtime_version) {
    const size_t locals_offset = runtime_version >= 10 ? 16 : 8;
    constexpr size_t words_from_the_count = 6;
    const auto locals = memory.read<uint32_t>(start + locals_offset);
    if (!locals) return std::nullopt;
    return locals_offset + (words_from_the_count + *locals) * sizeof(uint32_t);
}

}  // namespace

std::optional<DebugInfo> read_precompiled_debug_info(const OwnMemory& memory, Address start, unsigned runtime_version) {
    constexpr size_t longest_header = 24;
    constexpr uint32_t has_original_offsets_too = UINT32_MAX;
    const std::vector<uint8_t> first_bytes = copy_of_memory(memory, start, longest_header);
    Nibbles header(first_bytes);
    uint32_t size = header.number();
    uint32_t skipped = 0;
    if (size == has_original_offsets_too) {
        skipped = header.number();  // those of the IL that a profiler rewrote
        size = header.number();
    }
    header.number();  // the size of the variables' places
    if (header.failed()) return std::nullopt;
    if (size == 0) return DebugInfo{};

    const std::vector<uint8_t> bytes = copy_of_memory(memory, start + header.bytes_taken() + skipped, size);
    auto boundaries = runtime_version >= first_version_with_bit_fields ? boundaries_in_bit_fields(bytes)
                                                                       : boundaries_in_nibbles(bytes);
    if (!boundaries) return std::nullopt;
    return DebugInfo{std::move(*boundaries)};
}

// It is the precompiled form, after a byte of flags and the parts that those announce.
std::optional<DebugInfo> read_jit_debug_info(const OwnMemory& memory, Address start, unsigned runtime_version,
                                             FunctionId function) {
    constexpr uint8_t has_patchpoints = 1, has_inline_tree = 2;
    const auto flags = memory.read<uint8_t>(start++);
    if (!flags || *flags > (has_patchpoints | has_inline_tree)) return std::nullopt;
    if ((*flags & has_patchpoints) != 0) {
        const auto size = size_of_patchpoint_info(memory, start, runtime_version);
        if (!size) return std::nullopt;
        start += *size;
    }
    std::optional<InlineTree> tree = InlineTree{};
    if ((*flags & has_inline_tree) != 0) {
        const uint32_t size = memory.read<uint32_t>(start).value_or(0);
        tree = inline_tree_in(copy_of_memory(memory, start + sizeof size, size), function);
        start += sizeof size + size;
    }
    auto info = tree ? read_precompiled_debug_info(memory, start, runtime_version) : std::nullopt;
    if (info) info->tree = std::move(*tree);
    return info;
}

}  // namespace clrscope::agent
