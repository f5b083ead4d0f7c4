find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(VERILATOR_SCRIPT verilator HINTS $ENV{VERILATOR_ROOT}/bin REQUIRED)

# Each model is a shared object that the tests load by name. So the same test programs also serve
# another Verilator, the coverage run and the mutation run.
set(models ${CMAKE_CURRENT_BINARY_DIR}/models)
set(tools ${CMAKE_CURRENT_SOURCE_DIR}/tools)
set(python ${Python3_EXECUTABLE} -B)
set(toolchain --verilator ${VERILATOR_SCRIPT} --compiler ${CMAKE_CXX_COMPILER})
file(GLOB_RECURSE verilog CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/rtl/*.sv ${PROJECT_SOURCE_DIR}/formal/*.sv *.sv)

add_custom_command(OUTPUT ${models}/runtime.so
  COMMAND ${python} ${tools}/models.py ${toolchain} ${models} runtime
  DEPENDS tools/models.py rig/model.hpp
  COMMENT "Compiling Verilator's runtime" VERBATIM)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS models.txt)
file(STRINGS models.txt names REGEX "^wf_")
list(TRANSFORM names REPLACE " [A-Za-z]+=" "-")
foreach(name IN LISTS names)
  add_custom_command(OUTPUT ${models}/${name}.so
    COMMAND ${python} ${tools}/models.py ${toolchain} ${models} ${name}
    DEPENDS ${models}/runtime.so ${verilog} tools/model_entry.cpp.in
    COMMENT "Verilating ${name}" VERBATIM)
  list(APPEND model_files ${models}/${name}.so)
endforeach()
add_custom_target(rtl_models DEPENDS ${model_files})

add_library(rtl_rig STATIC rig/dut.cpp)
target_include_directories(rtl_rig PUBLIC rig)
target_link_libraries(rtl_rig PUBLIC wormfold_hardware PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(rtl_rig PRIVATE
  MODEL_LIST="${CMAKE_CURRENT_SOURCE_DIR}/models.txt" MODEL_FOLDER="${models}")

add_custom_target(rtl_tests ALL DEPENDS rtl_models)
add_dependencies(rtl_tests module_tests combiner_tests)

add_custom_target(rtl_mutation
  COMMAND nice -n 10 ${python} ${tools}/mutation.py ${toolchain}
    ${models} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  USES_TERMINAL VERBATIM)
add_dependencies(rtl_mutation rtl_tests)

# The proofs look for Yosys when they run, and are skipped without it.
set(formal ${PROJECT_SOURCE_DIR}/formal)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${formal}/proofs.toml)
execute_process(COMMAND ${python} ${formal}/prove.py --list
  OUTPUT_VARIABLE proofs OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(proofs)
foreach(proof IN LISTS proofs)
  add_test(NAME "proof: ${proof}" COMMAND ${python} ${formal}/prove.py ${proof})
  set_tests_properties("proof: ${proof}" PROPERTIES SKIP_RETURN_CODE 77 LABELS proof)
endforeach()
