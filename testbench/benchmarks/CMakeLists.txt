add_executable(workload_api workloads/api.cpp)
target_link_libraries(workload_api PRIVATE wormfold_systemc)
add_executable(workload_mpi workloads/mpi.c)
target_link_libraries(workload_mpi PRIVATE wormfold_mpi)

add_executable(wormfold-benchmark features.cpp figures.cpp main.cpp programs.cpp speed.cpp threads.cpp)
wormfold_unity(wormfold-benchmark)
target_link_libraries(wormfold-benchmark PRIVATE
  wormfold_testbench CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(wormfold-benchmark PRIVATE WORMFOLD_PROGRAM="$<TARGET_FILE:wormfold>"
  API_WORKLOAD="$<TARGET_FILE:workload_api>" MPI_WORKLOAD="$<TARGET_FILE:workload_mpi>")
# It only starts other programs and waits for them.
target_compile_options(wormfold-benchmark PRIVATE -O0)
add_dependencies(wormfold-benchmark wormfold workload_api workload_mpi)
