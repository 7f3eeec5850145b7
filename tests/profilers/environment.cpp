// Asks what runtime this is, and reads and changes its environment.
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class EnvironmentReader : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        const RuntimeInformation information = runtime.get_runtime_information().value();
        note("runtime", {{"info_version", runtime.info_version()},
                         {"is_core", information.type == RuntimeType::core_clr},
                         {"version", {information.major, information.minor, information.build}}});
        for (const char* name : {"SHORT", "LONG", "EMPTY", "UNSET"}) {
            const auto value = runtime.get_environment_variable(name).value();
            note("variable", {name, value ? Json(*value) : Json()});
        }
        runtime.set_environment_variable("ADDED", "grüß 😀").check();
        return runtime.set_environment_variable("SHORT", std::nullopt);
    }

    void checkpoint(std::string_view, Values values) override { note("values", values); }
};

TEST_PROFILER(EnvironmentReader, "environment");

}  // namespace
}  // namespace clrscope::tests
