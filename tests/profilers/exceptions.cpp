// Notes each step of an exception, between the subject's own marks.
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class ExceptionSteps : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask(EventMask::monitor_exceptions | EventMask::monitor_clr_exceptions);
    }

    Status exception_thrown(ObjectId exception) override {
        note("clause", {"thrown", runtime().get_notified_exception_clause_info()->has_value()});
        return step("thrown", runtime().get_class_from_object(exception));
    }
    Status exception_search_function_enter(FunctionId function) override { return step("search", function); }
    Status exception_search_function_leave() override { return step("searched"); }
    Status exception_search_filter_enter(FunctionId function) override { return clause("filter", function); }
    Status exception_search_filter_leave() override { return step("filtered"); }
    Status exception_search_catcher_found(FunctionId function) override { return step("found", function); }
    Status exception_unwind_function_enter(FunctionId function) override { return step("unwind", function); }
    Status exception_unwind_function_leave() override { return step("unwound"); }
    Status exception_unwind_finally_enter(FunctionId function) override { return clause("finally", function); }
    Status exception_unwind_finally_leave() override { return step("finished"); }
    Status exception_catcher_enter(FunctionId function, ObjectId exception) override {
        note("caught", exception);
        return clause("catch", function);
    }
    Status exception_catcher_leave() override { return step("caught"); }

    void checkpoint(std::string_view name, Values) override { note("step", Json::array({name, nullptr})); }

    static Status step(const char* name, const Json& subject = {}) {
        note("step", Json::array({name, subject}));
        return ok;
    }

    Status clause(const char* name, FunctionId function) const {
        const ExceptionClauseInfo info = runtime().get_notified_exception_clause_info()->value();
        note("clause", {name, info.type, runtime().get_function_from_ip(info.program_counter)});
        return step(name, function);
    }
};

TEST_PROFILER(ExceptionSteps, "exceptions");

}  // namespace
}  // namespace clrscope::tests
