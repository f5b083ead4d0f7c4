find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(VERILATOR_SCRIPT verilator HINTS $ENV{VERILATOR_ROOT}/bin REQUIRED)
set(python ${Python3_EXECUTABLE} -B)
set(synth ${PROJECT_SOURCE_DIR}/synth)
set(rtl ${PROJECT_SOURCE_DIR}/rtl)

add_library(example_top STATIC)
target_compile_options(example_top PRIVATE -w)
wormfold_verilate(example_top PREFIX Vexample TOP_MODULE wf_example
  SOURCES ${rtl}/wf_pkg.sv ${synth}/example/wf_example_host.sv ${synth}/example/wf_example.sv
  VERILATOR_ARGS)
get_target_property(generated example_top INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(example_top SYSTEM INTERFACE ${generated})

wormfold_tests(synth_tests example_top rtl_rig)
target_compile_definitions(synth_tests PRIVATE
  INTEGRATION_PAGE="${PROJECT_SOURCE_DIR}/docs/integration.md")

add_test(NAME "the file list, the core and the RTL reference are up to date"
  COMMAND ${python} ${synth}/describe.py --check)
add_test(NAME "the file list is all that the example top needs"
  COMMAND ${VERILATOR_SCRIPT} --lint-only -Wall -F ${rtl}/wormfold.f --top-module wf_example
    ${synth}/example/wf_example_host.sv ${synth}/example/wf_example.sv)
add_test(NAME "the figures of a netlist count its cells and levels"
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/figures_test.py)

# Needs a Yosys with read_slang, and Icarus Verilog, on PATH.
set(out ${PROJECT_BINARY_DIR}/synth)
add_custom_target(synthesis_check
  COMMAND ${python} ${synth}/synthesize.py --out ${out} router small-node
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/netlist_test.py
    $<TARGET_FILE:wormfold> small-node ${out}/small-node-xc7.json
  USES_TERMINAL VERBATIM)
