// MetaDataEmit's wrappers for saving, and for what compilers do with whole scopes.
#include <ostream>

#include "clr/counted_object.h"
#include "clr/metadata_call.h"
#include "clrscope/com/metadata_emit.h"
#include "clrscope/metadata_emit.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

struct IStream : IUnknown {
    static constexpr Guid iid{"0000000C-0000-0000-C000-000000000046"};
    Method<void*, U32, U32*> read;
    Method<const char*, U32, U32*> write;
    Method<std::int64_t, U32, std::uint64_t*> seek;
    Method<std::uint64_t> set_size;
    Method<Object*, std::uint64_t, std::uint64_t*, std::uint64_t*> copy_to;
    Method<U32> commit;
    Method<> revert;
    Method<std::uint64_t, std::uint64_t, U32> lock_region;
    Method<std::uint64_t, std::uint64_t, U32> unlock_region;
    Method<void*, U32> stat;
    Method<Object**> clone;
};

// Collects what the runtime writes, which is front to back. The user's stream is not called under the runtime's lock.
struct SavedBytes : CountedObject<SavedBytes, IStream> {
    SavedBytes() : CountedObject(slots()) {}

    std::string bytes;

private:
    template <class... Parameters>
    static HResult CLRSCOPE_CALL refuse(Object*, Parameters...) noexcept {
        return HResult::not_implemented;
    }

    static HResult CLRSCOPE_CALL write(Object* self, const char* start, U32 size, U32* written) noexcept {
        try {
            static_cast<SavedBytes*>(self)->bytes.append(start, size);
        } catch (const std::exception&) {
            return HResult::out_of_memory;
        }
        if (written) *written = size;
        return HResult::ok;
    }

    static const IStream& slots() {
        static constexpr IStream table = [] {
            IStream filled{{}, refuse, write, refuse, refuse, refuse, refuse, refuse, refuse, refuse, refuse, refuse};
            fill_unknown(filled);
            return filled;
        }();
        return table;
    }
};

// Each way of saving takes a `size` that was asked just before: the runtime lays the streams out when it is asked, and
// would otherwise use a layout from before the latest changes.
template <class Slot>
Status save_as_file(const MetaDataEmit& emitter, const Result<U32>& size, Slot slot, std::string_view path) {
    MetaDataCall call(emitter);
    call.require(size.status());
    call.require(!path.empty());
    return call.run(slot, call.name(path), 0U);
}

template <class Slot>
Status save_as_stream(const MetaDataEmit& emitter, const Result<U32>& size, Slot slot, std::ostream& stream) {
    if (!size) return size.error();
    const auto saved = ComPtr<IStream>::adopt(new SavedBytes);
    const HResult code = emitter.raw().call(slot, saved.get(), 0U);
    if (failed(code)) return code;
    return stream << static_cast<SavedBytes*>(saved.get())->bytes ? HResult::ok : HResult::file_bad_write;
}

template <class Slot>
Result<std::vector<std::uint8_t>> save_as_bytes(const MetaDataEmit& emitter, const Result<U32>& size, Slot slot) {
    if (!size) return size.error();
    std::vector<std::uint8_t> bytes(*size);
    return filled_if(emitter.raw().call(slot, bytes.data(), *size), bytes);
}

}  // namespace

Result<std::uint32_t> MetaDataEmit::get_save_size(SaveSize kind) const {
    return MetaDataCall(*this).get<U32>(&Interface::get_save_size, kind);
}

Status MetaDataEmit::save(std::string_view path) const {
    return save_as_file(*this, get_save_size(), &Interface::save, path);
}

Status MetaDataEmit::save_to_stream(std::ostream& stream) const {
    return save_as_stream(*this, get_save_size(), &Interface::save_to_stream, stream);
}

Result<std::vector<std::uint8_t>> MetaDataEmit::save_to_memory() const {
    return save_as_bytes(*this, get_save_size(), &Interface::save_to_memory);
}

Status MetaDataEmit::set_handler(const ComPtr<com::IUnknown>& handler) const {
    return raw().call(&Interface::set_handler, handler.get());
}

Result<std::uint32_t> MetaDataEmit::get_delta_save_size(SaveSize kind) const {
    return MetaDataCall(*this).get<U32>(&Interface::get_delta_save_size, kind);
}

Status MetaDataEmit::save_delta(std::string_view path) const {
    return save_as_file(*this, get_delta_save_size(), &Interface::save_delta, path);
}

Status MetaDataEmit::save_delta_to_stream(std::ostream& stream) const {
    return save_as_stream(*this, get_delta_save_size(), &Interface::save_delta_to_stream, stream);
}

Result<std::vector<std::uint8_t>> MetaDataEmit::save_delta_to_memory() const {
    return save_as_bytes(*this, get_delta_save_size(), &Interface::save_delta_to_memory);
}

Status MetaDataEmit::reset_enc_log() const { return raw().call(&Interface::reset_enc_log); }

Status MetaDataEmit::apply_edit_and_continue(const MetaDataImport& delta) const {
    return raw().call(&Interface::apply_edit_and_continue, delta.raw().get());
}

Status MetaDataEmit::merge(const MetaDataImport& source, const ComPtr<com::IUnknown>& token_map,
                           const ComPtr<com::IUnknown>& handler) const {
    return raw().call(&Interface::merge, source.raw().get(), token_map.get(), handler.get());
}

Status MetaDataEmit::merge_end() const { return raw().call(&Interface::merge_end); }

}  // namespace clrscope
