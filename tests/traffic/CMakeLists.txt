wormfold_tests(traffic_tests wormfold_testbench)
target_sources(traffic_tests PRIVATE ../testbench/command_fixture.cpp)
add_test(NAME "an edited RTL is compiled once for two runs and deadlocks without VC classes"
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/edited_rtl_test.sh
    $<TARGET_FILE:wormfold> ${PROJECT_SOURCE_DIR}/rtl)
