// The calls about threads and their stacks.
#include "clr/info_calls.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

HResult CLRSCOPE_CALL visit_frame(FunctionId function, Address ip, FrameInfo frame, U32 context_size,
                                  std::uint8_t* context, void* walk) noexcept {
    const Blob registers = context ? Blob(context, context_size) : Blob();
    return Walk<const SnapshotFrame&>::visit(walk, {function, ip, frame, registers}) ? HResult::ok : HResult::ok_false;
}

}  // namespace

Result<Enumerator<ThreadId>> Runtime::enum_threads() const {
    return get_enumerator<ThreadId>(*this, &ICorProfilerInfo4::enum_threads);
}

Result<ThreadId> Runtime::get_current_thread_id() const {
    return get_one(*this, &ICorProfilerInfo::get_current_thread_id);
}

Status Runtime::initialize_current_thread() const { return call(&ICorProfilerInfo4::initialize_current_thread); }

Result<OsThreadId> Runtime::get_thread_info(ThreadId thread) const {
    return get_one(*this, &ICorProfilerInfo::get_thread_info, thread);
}

Result<void*> Runtime::get_handle_from_thread(ThreadId thread) const {
    return get_one(*this, &ICorProfilerInfo::get_handle_from_thread, thread);
}

Result<AppDomainId> Runtime::get_thread_app_domain(ThreadId thread) const {
    return get_one(*this, &ICorProfilerInfo2::get_thread_app_domain, thread);
}

Result<ContextId> Runtime::get_thread_context(ThreadId thread) const {
    return get_one(*this, &ICorProfilerInfo::get_thread_context, thread);
}

Status Runtime::do_stack_snapshot(ThreadId thread, FunctionRef<bool(const SnapshotFrame&)> visitor, SnapshotFlags flags,
                                  Blob seed_context) const {
    Walk walk(visitor);
    return walk.finish(call(&ICorProfilerInfo2::do_stack_snapshot, thread, visit_frame, flags, &walk,
                            seed_context.data(), count_of(seed_context)));
}

Result<std::optional<ExceptionClauseInfo>> Runtime::get_notified_exception_clause_info() const {
    ExceptionClauseInfo clause;
    const HResult code = call(&ICorProfilerInfo2::get_notified_exception_clause_info, &clause);
    if (failed(code)) return code;
    if (code == HResult::ok_false) return std::nullopt;
    return clause;
}

}  // namespace clrscope
