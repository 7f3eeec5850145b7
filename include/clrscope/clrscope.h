// Everything that a CLR profiler needs. The raw interfaces are apart, under clrscope/com/.
#pragma once

#include "clrscope/detach.h"
#include "clrscope/entry_point.h"
#include "clrscope/event_pipe_provider.h"
#include "clrscope/event_pipe_session.h"
#include "clrscope/event_reading.h"
#include "clrscope/hooks.h"
#include "clrscope/log.h"
#include "clrscope/metadata_assembly_emit.h"
#include "clrscope/metadata_assembly_import.h"
#include "clrscope/metadata_emit.h"
#include "clrscope/names.h"
#include "clrscope/profiler.h"
#include "clrscope/rewriting_profiler.h"
#include "clrscope/runtime.h"
#include "clrscope/snapshots.h"
#include "clrscope/text.h"
