add_executable(wormfold-benchmark figures.cpp main.cpp programs.cpp speed.cpp)
wormfold_unity(wormfold-benchmark)
target_link_libraries(wormfold-benchmark PRIVATE
  wormfold_testbench CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(wormfold-benchmark PRIVATE WORMFOLD_PROGRAM="$<TARGET_FILE:wormfold>")
# It only starts other programs and waits for them.
target_compile_options(wormfold-benchmark PRIVATE -O0)
add_dependencies(wormfold-benchmark wormfold)
