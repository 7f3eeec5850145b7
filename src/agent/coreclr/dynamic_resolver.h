// Reaches DynamicMethods, which the profiling API cannot rewrite, through the core library's class that holds their
// bodies for the JIT.
#pragma once

#include <memory>

#include "agent/tracing/selection.h"
#include "clrscope/method_editor.h"

namespace clrscope::agent {

constexpr std::string_view dynamic_resolver = "System.Reflection.Emit.DynamicResolver";

// Makes one of its constructors pass the body through the agent. Fails if the class lacks a member that this needs.
il::Outcome<> offer_dynamic_methods(MethodEditor& constructor);

// Null leaves them all alone.
void set_dynamic_method_selection(std::shared_ptr<Selection> selection);

}  // namespace clrscope::agent
