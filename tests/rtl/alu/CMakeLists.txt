find_library(MPFR_LIBRARY mpfr REQUIRED)

# The Verilated combiners and their oracle, optimized, unlike the test bodies.
add_library(combiner_rig STATIC rig/combiner.cpp rig/oracle.cpp rig/stimulus.cpp)
target_link_libraries(combiner_rig PUBLIC wormfold_hardware PRIVATE fmt::fmt ${MPFR_LIBRARY})

function(verilate_combiner prefix)
  set(rtl ${PROJECT_SOURCE_DIR}/rtl)
  verilate(combiner_rig PREFIX ${prefix} TOP_MODULE wf_combiner
    SOURCES ${rtl}/wf_pkg.sv ${rtl}/alu/wf_combiner.sv
    INCLUDE_DIRS ${rtl}/alu
    OPT_SLOW -O0 OPT_GLOBAL -O0
    VERILATOR_ARGS -Wall --output-split 0 ${ARGN})
endfunction()

verilate_combiner(Vfull)
verilate_combiner(Vno_multipliers -GMultipliers=1'b0)
verilate_combiner(Vwide_integer -GFloatingPoint=1'b0 -GFlitBits=128)
target_compile_options(combiner_rig PRIVATE -Wno-unused -Wno-unused-parameter -Wno-sign-compare)

wormfold_tests(combiner_tests combiner_rig)
