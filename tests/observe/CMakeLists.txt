find_package(nlohmann_json REQUIRED)
wormfold_tests(observe_tests wormfold_testbench nlohmann_json::nlohmann_json)
target_sources(observe_tests PRIVATE ../testbench/command_fixture.cpp)

function(viewer_test name script)
  add_test(NAME ${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:wormfold> ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT WORMFOLD_CACHE=${PROJECT_BINARY_DIR}/test-models)
endfunction()

viewer_test("Chromium draws and saves every chart of a report" browser_test.sh
  $<TARGET_FILE:mpi-integrate>)
viewer_test("GTKWave opens the views and decodes the guided examples" gtkwave_test.sh)
