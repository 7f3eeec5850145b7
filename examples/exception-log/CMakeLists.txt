cmake_minimum_required(VERSION 3.25)
project(exception-log CXX)

find_package(clrscope REQUIRED)
clrscope_add_profiler(exception-log exception_log.cpp)
