# <wormfold/hardware.hpp>: the package's constants, for C++.
set(generated ${PROJECT_BINARY_DIR}/generated)
set(exporter ${PROJECT_SOURCE_DIR}/cmake/export_package.cmake)
execute_process(
  COMMAND ${CMAKE_COMMAND} -DPACKAGE=${CMAKE_CURRENT_SOURCE_DIR}/wf_pkg.sv
          -DHEADER=${generated}/wormfold/hardware.hpp -P ${exporter}
  COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wf_pkg.sv ${exporter})

add_library(wormfold_hardware INTERFACE)
target_include_directories(wormfold_hardware INTERFACE ${generated})
