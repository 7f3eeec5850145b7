// The runtime's ids, each a type of its own. They compare and hash; `Id{}` is "none".
#pragma once

#include <cstdint>
#include <span>

namespace clrscope {

// A place in the profiled process. It is a number, since most of them must not be read through.
using Address = std::uintptr_t;

// Bytes that the runtime owns: a signature, a method body, an event's payload.
using Blob = std::span<const std::uint8_t>;

enum class AppDomainId : std::uintptr_t {};
enum class AssemblyId : std::uintptr_t {};
enum class ClassId : std::uintptr_t {};
enum class ContextId : std::uintptr_t {};
enum class EltInfo : std::uintptr_t {};
enum class EventPipeEventId : std::uintptr_t {};
enum class EventPipeProviderId : std::uintptr_t {};
enum class EventPipeSessionId : std::uint64_t {};
enum class FrameInfo : std::uintptr_t {};
enum class FunctionId : std::uintptr_t {};
enum class GcHandleId : std::uintptr_t {};
enum class ModuleId : std::uintptr_t {};
enum class ObjectHandleId : std::uintptr_t {};
enum class ObjectId : std::uintptr_t {};
enum class ProcessId : std::uintptr_t {};
enum class ReJitId : std::uintptr_t {};
enum class ThreadId : std::uintptr_t {};

// The operating system's number for a thread: on Linux, what gettid() returns.
enum class OsThreadId : std::uint32_t {};

}  // namespace clrscope
