cmake_minimum_required(VERSION 3.25)
project(thrower LANGUAGES CXX)

find_package(clrscope REQUIRED)
clrscope_add_profiler(thrower thrower.cpp)
