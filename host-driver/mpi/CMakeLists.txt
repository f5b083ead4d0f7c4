add_library(wormfold_mpi_protocol OBJECT protocol/protocol.cpp)
target_include_directories(wormfold_mpi_protocol PUBLIC
  protocol ${PROJECT_SOURCE_DIR}/collectives-offload/include)
target_link_libraries(wormfold_mpi_protocol PUBLIC wormfold_hardware)

# What programs link. It is shared so that its clocks come before libc's for every other library too.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_library(wormfold_mpi SHARED ${sources})
wormfold_unity(wormfold_mpi)
target_include_directories(wormfold_mpi PUBLIC include)
target_link_libraries(wormfold_mpi PRIVATE wormfold_mpi_protocol ${CMAKE_DL_LIBS})
set_target_properties(wormfold_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set_target_properties(wormfold_mpi wormfold_mpi_protocol PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
# Loading the shared C++ library would add half to the time that each rank takes to start.
target_link_options(wormfold_mpi PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_property(SOURCE library/environment.cpp
  PROPERTY COMPILE_DEFINITIONS WORMFOLD_VERSION="${PROJECT_VERSION}")

# Next to the simulation, neither side's own time counts, and -O1 builds much sooner.
target_compile_options(wormfold_mpi PRIVATE -O1)
add_subdirectory(server)

function(compiler_wrapper name compiler)
  set(headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
  configure_file(compiler_wrapper.sh.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} @ONLY)
  set(headers include/wormfold/mpi)
  configure_file(compiler_wrapper.sh.in ${PROJECT_BINARY_DIR}/installed-wrappers/${name} @ONLY)
endfunction()
compiler_wrapper(wormfold-mpicc ${CMAKE_C_COMPILER})
compiler_wrapper(wormfold-mpicxx ${CMAKE_CXX_COMPILER})
