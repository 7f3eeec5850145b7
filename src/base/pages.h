// Memory straight from the system, which starts as zeros and costs only as far as it is used. Safe in a probe.
#pragma once

#include <cstddef>

namespace clrscope {

// Null without address space.
void* reserve_pages(size_t size);
// Must come before the first touch. False if the system will promise no more memory.
bool prepare_pages(void* start, size_t size);
// Gives the memory back. What was prepared can still be touched, even meanwhile, and reads as zeros.
void empty_pages(void* start, size_t size);
// The same, but what it reads as is unknown.
void forget_pages(void* start, size_t size);
void release_pages(void* start, size_t size);

}  // namespace clrscope
