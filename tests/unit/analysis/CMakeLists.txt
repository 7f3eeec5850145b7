clrscope_unit_test(analysis SOURCES analysis_test.cpp properties_test.cpp USES clrscope_analysis)
