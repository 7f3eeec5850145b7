// Prints each exception's type, the method that throws it and the method that catches it.
#include <clrscope/clrscope.h>

#include <cstdio>
#include <utility>

using namespace clrscope;

// The runtime tells of an exception in several callbacks, all on the thread that throws it.
static thread_local ClassId just_thrown{};

class ExceptionLog : public Profiler {
    Status initialize(const Runtime& runtime) override { return runtime.set_event_mask(EventMask::monitor_exceptions); }

    // A collection may move the object after this callback, but its class stays put.
    Status exception_thrown(ObjectId exception) override {
        just_thrown = runtime().get_class_from_object(exception).value();
        return ok;
    }

    // The search for a handler starts at the method that threw.
    Status exception_search_function_enter(FunctionId function) override {
        if (just_thrown == ClassId{}) return ok;
        return print("thrown", std::exchange(just_thrown, {}), function);
    }

    Status exception_catcher_enter(FunctionId function, ObjectId exception) override {
        return print("caught", runtime().get_class_from_object(exception).value(), function);
    }

    Status print(const char* event, ClassId type, FunctionId function) const {
        std::fprintf(stderr, "%s %s in %s\n", event, runtime().name_of(type).value().c_str(),
                     runtime().name_of(function).value().c_str());
        return ok;
    }
};

CLRSCOPE_PROFILER(ExceptionLog, "703501EC-060D-4D9E-AD82-67F8BF93FBC5");
