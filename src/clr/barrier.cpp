// Turns the exception in flight into a log line and a status code.
#include "clr/barrier.h"

#include <cstdio>
#include <new>

#include "clrscope/log.h"
#include "clrscope/result.h"

namespace clrscope::clr {

HResult report_exception(const char* place) noexcept {
    // A fixed buffer, because the exception may be that memory ran out.
    const auto report = [&](const char* what, HResult code) {
        char line[1024];
        std::snprintf(line, sizeof line, "%s threw: %s", place, what);
        write_log(line);
        return code;
    };
    try {
        throw;
    } catch (const HResultError& error) {
        return report(error.what(), failed(error.code()) ? error.code() : HResult::fail);
    } catch (const std::bad_alloc& error) {
        return report(error.what(), HResult::out_of_memory);
    } catch (const std::exception& error) {
        return report(error.what(), HResult::fail);
    } catch (...) {
        return report("something that is not a std::exception", HResult::fail);
    }
}

}  // namespace clrscope::clr
