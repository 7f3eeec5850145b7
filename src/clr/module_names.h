// Finds the metadata of loaded modules, for the length of one look-up.
#pragma once

#include <map>
#include <optional>
#include <type_traits>

#include "clr/imported_names.h"
#include "clrscope/runtime.h"
#include "metadata/table_names.h"

namespace clrscope::clr {

// Nothing outlives this object, so there is no lock to take and nothing to forget when a module unloads.
class ModuleNames {
public:
    explicit ModuleNames(const Runtime& runtime) : runtime_(runtime) {}

    // `question` takes a NameSource and returns an Expected. Asking the runtime leaves a module's metadata larger and
    // slower for good, so it is asked only what no image holds: emitted code, and what was added after the load.
    template <class Question,
              class Answer = typename std::invoke_result_t<Question, const metadata::NameSource&>::value_type>
    Result<Answer> ask(ModuleId module, Question question) {
        const auto image = image_of(module);
        if (!image) return image.error();
        if (*image) {
            if (auto answer = question(**image)) return std::move(*answer);
        }
        auto importer = runtime_.get_module_meta_data(module);
        if (!importer) return importer.error();
        auto answer = question(ImportedNames(std::move(*importer)));
        if (!answer) return HResult::bad_metadata;
        return std::move(*answer);
    }

private:
    // Null for a module without an image.
    Result<const metadata::NameSource*> image_of(ModuleId module);

    const Runtime& runtime_;
    std::map<ModuleId, std::optional<metadata::TableNames>> images_;
};

}  // namespace clrscope::clr
