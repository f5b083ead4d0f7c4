wormfold_tests(testbench_tests wormfold_testbench)
target_include_directories(testbench_tests PRIVATE ${PROJECT_SOURCE_DIR}/testbench/src)
target_compile_definitions(testbench_tests PRIVATE STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/stored")
add_test(NAME "a reader that leaves early costs no file"
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/closed_pipe_test.sh $<TARGET_FILE:wormfold>)
add_test(NAME "run.sh installs only missing packages"
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh)

set(cluster_test bash ${CMAKE_CURRENT_SOURCE_DIR}/cluster_test.sh)
add_test(NAME "a sweep runs in parts under GNU parallel"
  COMMAND ${cluster_test} parallel $<TARGET_FILE:wormfold>)
add_custom_target(slurm-test COMMAND ${cluster_test} slurm $<TARGET_FILE:wormfold> USES_TERMINAL)
