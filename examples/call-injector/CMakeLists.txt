cmake_minimum_required(VERSION 3.25)
project(call-injector CXX)

find_package(clrscope REQUIRED)
clrscope_add_profiler(call-injector call_injector.cpp)
