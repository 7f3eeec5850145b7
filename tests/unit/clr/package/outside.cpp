// The smallest profiler.
#include <clrscope/clrscope.h>

struct Outside : clrscope::Profiler {};

CLRSCOPE_PROFILER(Outside, "7C2E4B19-5A60-4F83-9D1E-0B8A63C7F245");
