clrscope_unit_test(analysis SOURCES analysis_test.cpp findings_test.cpp properties_test.cpp USES clrscope_analysis)
