// Prints each call of the methods whose names start as `only=` says: mono --profile=calllog:only=Shop.Cart: app.exe
#include <clrscope/mono.h>

#include <cstdio>
#include <stdexcept>

using namespace clrscope;

class CallLog : public mono::Profiler {
    void initialize(const mono::Options& options) override {
        const mono::Option* const only = options.find("only");
        if (!only || !only->value) throw std::invalid_argument("it needs the option only=Namespace.Type:Method");
        start_ = *only->value;
        set_events(mono::Events::call_filter | mono::Events::calls);
    }

    mono::CallProbes call_filter(mono::Method method) override {
        using enum mono::CallProbes;
        return is_chosen(method) ? enter | enter_context | every_exit | leave_context : none;
    }

    void method_enter(mono::Method method, const mono::CallContext& context) override {
        if (!is_chosen(method)) return;
        const std::vector<mono::Type> types = method.parameters();
        const std::vector<std::string> names = method.parameter_names();
        std::string arguments;
        for (std::uint32_t each = 0; each < types.size(); ++each) {
            arguments += (each == 0 ? "" : ", ") + names[each] + ": " + text_of(types[each], context.argument(each));
        }
        print(depth++, "call " + std::string(method.name()) + "(" + arguments + ")");
    }

    void method_leave(mono::Method method, const mono::CallContext& context) override {
        if (is_chosen(method)) print(--depth, "returned " + text_of(method.result(), context.result()));
    }

    void method_tail_call(mono::Method method, mono::Method /*target*/) override {
        if (is_chosen(method)) print(--depth, "made a tail call");
    }

    void method_exception_leave(mono::Method method, mono::Object exception) override {
        if (is_chosen(method)) print(--depth, "threw " + std::string(exception.get_class().name()));
    }

    // Another profiler's methods raise the callbacks too.
    bool is_chosen(mono::Method method) const { return method.full_name().starts_with(start_); }

    static std::string text_of(mono::Type type, const mono::Value& value) {
        if (!value || type.is_by_ref()) return type.name();
        if (type.element() == ElementType::i4) return std::to_string(value.as<std::int32_t>().value_or(0));
        if (type.element() != ElementType::string) return type.name();
        const mono::Object text = value.as<mono::Object>().value_or(mono::Object());
        return text ? '"' + text.text() + '"' : "null";
    }

    static void print(int level, const std::string& line) {
        std::fprintf(stderr, "%*s%s\n", 2 * level, "", line.c_str());
    }

    static inline thread_local int depth = 0;
    std::string start_;
};

CLRSCOPE_MONO_PROFILER(CallLog, calllog);
