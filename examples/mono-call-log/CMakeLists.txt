cmake_minimum_required(VERSION 3.25)
project(mono-call-log CXX)

find_package(clrscope REQUIRED)
clrscope_add_mono_profiler(calllog call_log.cpp)
