// A profiler as the runtime meets it: through DllGetClassObject, the factory and the callback table.
#include <gtest/gtest.h>

#include <functional>

#include "clrscope/clrscope.h"
#include "clrscope/com/callback.h"
#include "fake_runtime.h"

namespace clrscope::fakes {
namespace {

std::vector<std::string> heard;  // by the profiler and by the log, in order
std::function<void()> mischief;  // runs in the constructor and in two callbacks
Profiler* newest_profiler = nullptr;

class Listener : public Profiler {
public:
    Listener() : Profiler({.lowest_info_version = info_versions::net8}) {
        if (mischief) mischief();
        newest_profiler = this;
    }
    ~Listener() override { heard.emplace_back("destroyed"); }

private:
    Status initialize(const Runtime& given) override { return hear("version " + std::to_string(given.info_version())); }
    Status initialize_for_attach(const Runtime& given, Blob data) override {
        heard.emplace_back(data.begin(), data.end());
        return Profiler::initialize_for_attach(given, data);
    }
    Status profiler_attach_complete() override { return keep_alive(), ok; }
    Status thread_name_changed(ThreadId, std::string_view name) override { return hear(std::string(name)); }
    Status jit_compilation_finished(FunctionId, Status status, bool is_safe) override {
        return hear(to_string(status.code()) + (is_safe ? " safe" : " unsafe"));
    }
    Status moved_references2(std::span<const ObjectId> before, std::span<const ObjectId> after,
                             std::span<const std::size_t> lengths) override {
        return hear(std::to_string(Address(after.back()) - Address(before.back())) + " by " +
                    std::to_string(lengths.back()));
    }
    Status thread_created(ThreadId) override { return mischief(), ok; }
    Result<bool> jit_inlining(FunctionId, FunctionId) override {
        if (mischief) mischief();
        return false;
    }

    static Status hear(std::string what) { return heard.push_back(std::move(what)), ok; }
};

static_assert(detail::profiler_class<Listener>({}).reads_thread_names);
static_assert(!detail::profiler_class<Profiler>({}).reads_thread_names);

}  // namespace
}  // namespace clrscope::fakes

CLRSCOPE_PROFILER(clrscope::fakes::Listener, "{3D1B6A52-90C7-4E1F-8B64-7A2C5E09F1D8}");

namespace clrscope::fakes {
namespace {

using Callback = com::ICorProfilerCallback11;
using Lines = std::vector<std::string>;

class Loading : public testing::Test {
protected:
    void SetUp() override {
        heard.clear();
        mischief = nullptr;
        old_log = set_log([](std::string_view line) { heard.emplace_back(line); });
    }
    void TearDown() override { set_log(old_log); }

    static Result<ComPtr<Callback>> load(Guid id = Guid("3d1b6a52-90c7-4e1f-8b64-7a2c5e09f1d8")) {
        com::Object* object = nullptr;
        if (const HResult code = DllGetClassObject(&id, &com::IClassFactory::iid, &object); failed(code)) return code;
        const auto factory = ComPtr<com::IClassFactory>::adopt(object);
        const HResult code =
            factory.call(&com::IClassFactory::create_instance, nullptr, &com::ICorProfilerCallback2::iid, &object);
        if (failed(code)) return code;
        return ComPtr<com::IUnknown>::adopt(object).query_interface<Callback>();
    }

    FakeInfo info;
    LogSink old_log = nullptr;
};

TEST_F(Loading, AnswersOnlyToItsOwnIds) {
    EXPECT_EQ(load(com::IUnknown::iid).error(), HResult::class_not_available);
    EXPECT_EQ(load()->query_interface<com::IClassFactory>().error(), HResult::no_interface);
}

TEST_F(Loading, HandsOverTheRuntimeAndIsDestroyedWithTheLastReference) {
    EXPECT_EQ(load()->call(&Callback::initialize, &info), HResult::ok);
    EXPECT_EQ(heard, (Lines{"version 15", "destroyed"}));
}

TEST_F(Loading, AttachBringsClientDataAndTheProfilerMayStayAlive) {
    {
        const auto profiler = load().value();
        EXPECT_EQ(profiler.call(&Callback::initialize_for_attach, &info, "rate=100", 4U), HResult::ok);
        profiler.call(&Callback::profiler_attach_complete);
    }
    EXPECT_EQ(heard, (Lines{"rate", "version 15"}));
    EXPECT_EQ(newest_profiler->runtime().info_version(), 15);
    delete newest_profiler;
}

TEST_F(Loading, RefusesARuntimeThatIsTooOld) {
    info.iids = {com::ICorProfilerInfo13::iid};
    EXPECT_EQ(load()->call(&Callback::initialize, &info), HResult::profiler_cancel_activation);
    ASSERT_EQ(heard.size(), 2U);
    EXPECT_NE(heard[0].find("needs ICorProfilerInfo14 and this runtime ends at version 13"), std::string::npos);
}

TEST_F(Loading, ArgumentsArriveTyped) {
    const auto profiler = load().value();
    const ObjectId before[] = {ObjectId{8}, ObjectId{100}};
    const ObjectId after[] = {ObjectId{16}, ObjectId{140}};
    const std::size_t lengths[] = {24, 32};
    profiler.call(&Callback::thread_name_changed, ThreadId{1}, 4U, u"Zähler");
    profiler.call(&Callback::thread_name_changed, ThreadId{1}, 0U, nullptr);
    profiler.call(&Callback::jit_compilation_finished, FunctionId{1}, HResult::abort, Bool{256});
    profiler.call(&Callback::moved_references2, 2U, before, after, lengths);
    EXPECT_EQ(heard, (Lines{"Zähl", "", "E_ABORT (0x80004004) safe", "40 by 32"}));
}

TEST_F(Loading, AnswersAreTheRuntimesDefaultsUnlessOverridden) {
    const auto profiler = load().value();
    Bool answer{7};
    profiler.call(&Callback::jit_cached_function_search_started, FunctionId{1}, &answer);
    EXPECT_EQ(answer, Bool{1});
    profiler.call(&Callback::jit_inlining, FunctionId{1}, FunctionId{2}, &answer);
    EXPECT_EQ(answer, Bool{0});
    mischief = [] { throw 1; };
    EXPECT_EQ(profiler.call(&Callback::jit_inlining, FunctionId{1}, FunctionId{2}, &answer), HResult::fail);
    EXPECT_EQ(answer, Bool{1});
    profiler.call(&Callback::load_as_notification_only, &answer);
    EXPECT_EQ(answer, Bool{0});
}

TEST_F(Loading, ExceptionsAreLoggedAndReturnedAsFailures) {
    const auto profiler = load().value();
    const auto outcome = [&](std::function<void()> action) {
        mischief = std::move(action);
        return profiler.call(&Callback::thread_created, ThreadId{1});
    };
    EXPECT_EQ(outcome([] { throw std::logic_error("no such cart"); }), HResult::fail);
    EXPECT_EQ(outcome([] { Status(HResult::pointer).check(); }), HResult::pointer);
    EXPECT_EQ(heard, (Lines{"thread_created threw: no such cart", "thread_created threw: E_POINTER (0x80004003)"}));
    EXPECT_EQ(outcome([] { throw std::bad_alloc(); }), HResult::out_of_memory);
    set_log([](std::string_view) { throw 1; });
    EXPECT_EQ(outcome([] { throw 1; }), HResult::fail);
    set_log(nullptr);
    EXPECT_EQ(outcome([] { throw 1; }), HResult::fail);
}

TEST_F(Loading, AConstructorMayThrow) {
    mischief = [] { throw std::runtime_error("no output folder"); };
    EXPECT_EQ(load().error(), HResult::fail);
    EXPECT_EQ(heard, Lines{"the profiler's constructor threw: no output folder"});
}

}  // namespace
}  // namespace clrscope::fakes
