find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

wormfold_layer(wormfold_testbench wormfold_systemc wormfold_mpi_server)
target_link_libraries(wormfold_testbench PRIVATE
  CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${CSV_LIBRARY})
set_property(SOURCE src/cli/run.cpp
  PROPERTY COMPILE_DEFINITIONS WORMFOLD_VERSION="${PROJECT_VERSION}")
# These run once, and take far longer to optimize than to run.
set_property(SOURCE src/cli/arguments.cpp src/cli/config_file.cpp src/cli/value.cpp
  PROPERTY COMPILE_OPTIONS -O0)

add_subdirectory(report)

add_executable(wormfold main.cpp)
target_link_libraries(wormfold PRIVATE wormfold_testbench)

# What ./run.sh builds: all that users need, and no tests.
add_custom_target(wormfold_programs)
add_dependencies(wormfold_programs wormfold wormfold_mpi)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(benchmarks)
endif()
