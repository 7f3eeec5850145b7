// Finds the metadata of loaded modules, for the length of one look-up.
#include "clr/module_names.h"

#include "clrscope/com/info.h"
#include "metadata/pe_image.h"

namespace clrscope::clr {
namespace {

Expected<metadata::Tables> tables_at(Address base, metadata::Layout layout) {
    return metadata::PeImage::loaded_at(reinterpret_cast<const std::uint8_t*>(base), layout)
        .and_then(&metadata::PeImage::metadata)
        .and_then(metadata::Tables::parse);
}

}  // namespace

Result<const metadata::NameSource*> ModuleNames::image_of(ModuleId module) {
    auto known = images_.find(module);
    if (known == images_.end()) {
        // The slot itself, since the wrapper would convert the module's path each time.
        Address base = 0;
        ModuleFlags flags{};
        const HResult code = runtime_.call(&com::ICorProfilerInfo3::get_module_info2, module, &base, 0U, nullptr,
                                           nullptr, nullptr, &flags);
        if (failed(code)) return code;
        if (base == 0 && !has_flags(flags, ModuleFlags::dynamic)) return HResult::data_incomplete;
        known = images_.try_emplace(module).first;
        if (base != 0) {
            const bool is_flat = has_flags(flags, ModuleFlags::flat_layout);
            const auto tables = tables_at(base, is_flat ? metadata::Layout::flat : metadata::Layout::mapped);
            if (tables) known->second.emplace(*tables);
        }
    }
    return known->second ? &*known->second : nullptr;
}

}  // namespace clrscope::clr
