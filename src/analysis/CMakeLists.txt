clrscope_component(analysis
    SOURCES call_tree.cpp hot_methods.cpp neighbours.cpp threads.cpp tiers.cpp
    USES clrscope_profile)
