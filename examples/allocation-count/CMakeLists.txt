cmake_minimum_required(VERSION 3.25)
project(allocation-count CXX)

find_package(clrscope REQUIRED)
clrscope_add_profiler(allocation-count allocation_count.cpp)
