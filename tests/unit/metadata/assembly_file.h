// An assembly read from disk, for tests.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "metadata/describe.h"
#include "metadata/pe_image.h"
#include "metadata/table_names.h"

namespace clrscope::metadata {

// GoogleTest reports the exception's text as the failure.
template <class T>
T must(Expected<T> result) {
    if (!result) throw std::runtime_error(result.error().cause);
    return std::move(*result);
}

inline std::string built(const std::string& name) { return ASSEMBLY_FOLDER "/" + name; }

struct AssemblyFile {
    explicit AssemblyFile(const std::string& path) : content(must(read_file(path))) {}
    AssemblyFile(const AssemblyFile&) = delete;

    std::vector<MethodDescription> methods() const {
        std::vector<MethodDescription> all;
        for (uint32_t row = 1; row <= names.tables().row_count(Table::method_def); ++row) {
            all.push_back(must(describe_method(names, token_of(Table::method_def, row))));
        }
        return all;
    }

    std::string content;
    PeImage image = must(PeImage::parse(bytes_of(content), Layout::flat));
    TableNames names{must(image.metadata().and_then(Tables::parse))};
};

}  // namespace clrscope::metadata
