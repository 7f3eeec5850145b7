// Spells loaded classes as C# does.
#pragma once

#include <string>
#include <vector>

#include "clr/module_names.h"

namespace clrscope::clr {

class ClassNames {
public:
    ClassNames(const Runtime& runtime, ModuleNames& modules, bool with_namespaces)
        : runtime_(runtime), modules_(modules), with_namespaces_(with_namespaces) {}

    Result<std::string> name_of(ClassId type);
    // A name is empty where the parameter's own name should stand: in shared code, and in an open type.
    Result<std::vector<std::string>> argument_names(const std::vector<ClassId>& arguments);

private:
    Result<std::string> array_name(const ArrayClassInfo& array);
    Result<std::string> defined_name(ClassId type);

    const Runtime& runtime_;
    ModuleNames& modules_;
    bool with_namespaces_;
    int depth_ = 0;
};

}  // namespace clrscope::clr
