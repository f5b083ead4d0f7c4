add_library(whole_networks STATIC)
target_link_libraries(whole_networks PUBLIC wormfold_libsystemc)
target_compile_options(whole_networks PRIVATE -w)

# wf_network as one SystemC model.
function(verilate_network prefix)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" STAND_INS)
  set(rtl ${PROJECT_SOURCE_DIR}/rtl)
  wormfold_verilate(whole_networks SYSTEMC PREFIX ${prefix} TOP_MODULE wf_network
    SOURCES ${rtl}/wf_pkg.sv ${arg_STAND_INS} ${rtl}/wf_network.sv
    VERILATOR_ARGS --pins-bv 65 ${arg_UNPARSED_ARGUMENTS})
endfunction()

verilate_network(Vmesh -GRadix0=3 -GRadix1=2)
verilate_network(Vslow_ring -GDims=1 -GTorus=1'b1 -GRadix0=5 -GLinkLatency=1 -GLinkCyclesPerFlit=2)
verilate_network(Vhypercube -GHypercube=1'b1 -GDims=2)
verilate_network(Vnoisy_line -GDims=1 -GRadix0=4 -GLinkLatency=1 -GRetryWindow=32
  STAND_INS ${CMAKE_CURRENT_SOURCE_DIR}/noisy_link.sv)

get_target_property(generated whole_networks INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(whole_networks SYSTEM INTERFACE ${generated})

wormfold_tests(whole_network_tests wormfold_systemc whole_networks)
target_include_directories(whole_network_tests PRIVATE ${PROJECT_SOURCE_DIR}/systemc/src)
