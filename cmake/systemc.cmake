# Defines wormfold_libsystemc. SystemC only links with code that claims the C++ standard it was built
# for, so find that standard and claim it.
find_path(SYSTEMC_INCLUDE_DIR systemc.h HINTS $ENV{SYSTEMC_INCLUDE} $ENV{SYSTEMC_HOME}/include REQUIRED)
find_library(SYSTEMC_LIBRARY systemc
  HINTS $ENV{SYSTEMC_LIBDIR} $ENV{SYSTEMC_HOME}/lib $ENV{SYSTEMC_HOME}/lib-linux64 REQUIRED)

file(STRINGS ${SYSTEMC_LIBRARY} symbol LIMIT_COUNT 1 REGEX "sc_api_version_[0-9_]+cxx[0-9]+L")
if(NOT symbol MATCHES "cxx([0-9]+L)")
  message(FATAL_ERROR "Cannot tell which C++ standard ${SYSTEMC_LIBRARY} was built for. Install "
                      "SystemC 2.3.4 or later, and point SYSTEMC_HOME at it.")
endif()

add_library(wormfold_libsystemc INTERFACE)
target_include_directories(wormfold_libsystemc SYSTEM INTERFACE ${SYSTEMC_INCLUDE_DIR})
target_compile_definitions(wormfold_libsystemc INTERFACE SC_CPLUSPLUS=${CMAKE_MATCH_1})
target_link_libraries(wormfold_libsystemc INTERFACE ${SYSTEMC_LIBRARY})
