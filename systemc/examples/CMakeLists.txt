# It checks its own answer, so it is also a test.
add_executable(example-tlm tlm_system.cpp)
target_link_libraries(example-tlm PRIVATE wormfold_tlm)
target_compile_options(example-tlm PRIVATE -O0)
add_test(NAME example-tlm COMMAND example-tlm)
add_test(NAME example-tlm-without-dmi COMMAND example-tlm --no-dmi)
