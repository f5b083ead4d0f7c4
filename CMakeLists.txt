cmake_minimum_required(VERSION 3.22)
project(wormfold VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Wormhole routers that reduce and broadcast inside the network")

option(WORMFOLD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WORMFOLD_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(WORMFOLD_UNITY "Compile each folder as one file" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Release flags" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # An enclosing project that chose nothing still wants a fast simulator.
  add_compile_options(-O2)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Contraction into fused multiply-adds would change the reference's bits.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(fmt REQUIRED)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})

# Compiles the target's files of each folder as one, since parsing headers is most of the build.
function(wormfold_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WORMFOLD_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

# One layer: the sources under src/, the headers under include/, and the layers that it may use.
function(wormfold_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC include PRIVATE src)
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_link_libraries(${name} PUBLIC ${ARGN})
  wormfold_unity(${name})
endfunction()

add_subdirectory(rtl)
add_subdirectory(collectives-offload)
add_subdirectory(host-driver)
add_subdirectory(host-driver/mpi)
add_subdirectory(systemc)
add_subdirectory(testbench)

if(WORMFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(host-driver/examples)
  add_subdirectory(systemc/examples)
endif()

include(cmake/install.cmake)
