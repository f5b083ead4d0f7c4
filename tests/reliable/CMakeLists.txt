wormfold_tests(reliable_tests wormfold_testbench)
target_sources(reliable_tests PRIVATE ../testbench/command_fixture.cpp)
