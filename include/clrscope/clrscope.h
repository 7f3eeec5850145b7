// Everything that a CLR profiler needs. The raw interfaces are apart, under clrscope/com/.
#pragma once

#include "clrscope/entry_point.h"
#include "clrscope/log.h"
#include "clrscope/profiler.h"
#include "clrscope/runtime.h"
#include "clrscope/text.h"
