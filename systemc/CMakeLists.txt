include(${PROJECT_SOURCE_DIR}/cmake/systemc.cmake)

find_program(VERILATOR_SCRIPT verilator HINTS $ENV{VERILATOR_ROOT}/bin REQUIRED)
configure_file(model/build_settings.hpp.in build_settings.hpp @ONLY)
add_library(wormfold_resources SHARED model/resources.cpp)
target_include_directories(wormfold_resources PRIVATE include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wormfold_resources PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(wormfold_resources PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_library(wormfold_model_cache STATIC model/model_cache.cpp model/rtl_parameters.cpp model/subprocess.cpp)
target_include_directories(wormfold_model_cache PUBLIC model PRIVATE include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(wormfold_model_cache PUBLIC wormfold_collectives wormfold_resources ${CMAKE_DL_LIBS})

add_executable(wormfold_prebuild model/prebuild.cpp)
target_link_libraries(wormfold_prebuild PRIVATE wormfold_model_cache)
set_target_properties(wormfold_prebuild PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The default nodes for meshes and tori of up to 2 dimensions, and hypercubes of up to 6.
file(GLOB_RECURSE rtl CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/*.sv)
file(GLOB wiring CONFIGURE_DEPENDS model/verilated_* model/*.sv)
add_custom_command(OUTPUT prebuilt.stamp
  COMMAND wormfold_prebuild mesh:2x2 hypercube:6
  COMMAND ${CMAKE_COMMAND} -E touch prebuilt.stamp
  DEPENDS wormfold_prebuild ${rtl} ${wiring} include/wormfold/fabric.hpp include/wormfold/node_set.hpp
  COMMENT "Verilating the default nodes")
add_custom_target(wormfold_models ALL DEPENDS prebuilt.stamp)

wormfold_layer(wormfold_systemc wormfold_driver)
target_link_libraries(wormfold_systemc PRIVATE wormfold_model_cache wormfold_libsystemc)
add_dependencies(wormfold_systemc wormfold_models)

add_subdirectory(tlm)
