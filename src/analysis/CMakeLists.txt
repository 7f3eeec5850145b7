clrscope_component(analysis
    SOURCES call_tree.cpp difference.cpp hot_methods.cpp neighbours.cpp threads.cpp tiers.cpp timeline.cpp
    USES clrscope_profile)
