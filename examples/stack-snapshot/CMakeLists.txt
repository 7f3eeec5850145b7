cmake_minimum_required(VERSION 3.25)
project(stack-snapshot CXX)

find_package(clrscope REQUIRED)
clrscope_add_profiler(stack-snapshot stack_snapshot.cpp)
