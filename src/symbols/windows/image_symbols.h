// The symbols of one PE file, as DbgHelp reads them: those of its PDB, or else its exports.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clrscope::symbols {

class ImageSymbols {
public:
    explicit ImageSymbols(const std::string& path);
    ImageSymbols(const ImageSymbols&) = delete;
    ImageSymbols& operator=(const ImageSymbols&) = delete;
    ~ImageSymbols();

    // `start` is the RVA where a function starts. Never merely the nearest export, which is some other function.
    std::optional<std::string> name_of_function_at(uint64_t start);

private:
    bool has_session_ = false;
};

}  // namespace clrscope::symbols
