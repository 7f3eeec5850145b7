cmake_minimum_required(VERSION 3.25)
project(jit-log CXX)

find_package(clrscope REQUIRED)
clrscope_add_profiler(jit-log jit_log.cpp)
