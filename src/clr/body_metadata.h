// What a body says of its method's and its module's metadata, looked up and checked.
#pragma once

#include "clrscope/il/codec.h"
#include "clrscope/metadata_import.h"

namespace clrscope::clr {

// A view.
class ImportedShapes : public il::CallShapes {
public:
    ImportedShapes(const MetaDataImport& importer, il::CallShape own_shape) : importer_(importer), own_(own_shape) {}

    Result<il::CallShape> own() const override { return own_; }
    Result<il::CallShape> of(Token callee) const override;

private:
    const MetaDataImport& importer_;
    il::CallShape own_;
};

// The JIT would answer any of these with an exception in the program.
il::Outcome<> check_operands(const il::Body& body, const MetaDataImport& importer, std::size_t argument_count,
                             std::size_t local_count);

}  // namespace clrscope::clr
