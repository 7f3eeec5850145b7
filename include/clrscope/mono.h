// Everything that a Mono profiler needs.
#pragma once

#include "clrscope/log.h"
#include "clrscope/mono/profiler.h"
#include "clrscope/mono/threads.h"
