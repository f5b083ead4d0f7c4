include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(CLI11)
find_dependency(nlohmann_json)
find_dependency(tomlplusplus)

include(${CMAKE_CURRENT_LIST_DIR}/wormfold-targets.cmake)
