// Every row of a module's metadata, read with the import wrappers. Subjects/MetadataRows.cs makes the same of its
// bytes.
#pragma once

#include "test_profiler.h"

namespace clrscope::tests {

// By token. Nil tokens and absent rows are null, and blobs are hexadecimal.
Json metadata_rows(const MetaDataImport& importer);

// Of a module that is loaded from a file of that name.
MetaDataImport metadata_of(const Runtime& runtime, std::string_view file_name);

}  // namespace clrscope::tests
