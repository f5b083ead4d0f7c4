wormfold_tests(testbench_tests wormfold_testbench)
add_test(NAME "run.sh installs only missing packages"
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh)
