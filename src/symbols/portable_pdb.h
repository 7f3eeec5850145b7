// Reads the lines and the names of locals in a portable PDB.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "metadata/tables.h"

namespace clrscope::symbols {

struct SequencePoint {
    uint32_t il_offset = 0;
    uint32_t document = 0;
    uint32_t line = 0;

    bool operator==(const SequencePoint&) const = default;
};

// Without the hidden ones, in order of IL offset. None if `blob` is damaged. A `document` of 0 is in the blob.
std::vector<SequencePoint> decode_sequence_points(Bytes blob, uint32_t document);

class PortablePdb {
public:
    static std::optional<PortablePdb> parse(std::string bytes);

    // As PeImage::pdb_id gives it.
    std::string id() const { return tables_.pdb_id(); }
    size_t size() const { return bytes_->size(); }

    // By their numbers in the IL. A compiler's own have no name.
    std::map<uint32_t, std::string> local_names(uint32_t method_token) const;

    std::vector<SequencePoint> sequence_points(uint32_t method_token) const;
    size_t size_of_sequence_points(uint32_t method_token) const;
    // Empty if it is damaged.
    std::string document_path(uint32_t document) const;

private:
    PortablePdb(std::unique_ptr<std::string> bytes, const metadata::Tables& tables)
        : bytes_(std::move(bytes)), tables_(tables) {}

    Bytes sequence_points_blob(uint32_t method_token) const;

    std::unique_ptr<std::string> bytes_;
    metadata::Tables tables_;
};

}  // namespace clrscope::symbols
