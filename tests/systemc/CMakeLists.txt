wormfold_tests(systemc_tests wormfold_systemc)
add_test(NAME "one broken bit in the RTL adder ends the run with status 1"
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/broken_adder_test.sh
    $<TARGET_FILE:wormfold> ${PROJECT_SOURCE_DIR}/rtl)
