// The smallest profiler, with a function that it exports and one that it does not.
#include <clrscope/clrscope.h>

struct Outside : clrscope::Profiler {};

CLRSCOPE_PROFILER(Outside, "7C2E4B19-5A60-4F83-9D1E-0B8A63C7F245");

extern "C" CLRSCOPE_EXPORT void called_from_csharp() {}
extern "C" CLRSCOPE_EXPORT void not_listed() {}
