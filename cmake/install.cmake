# What other projects see: the wormfold:: targets, the installation and the Debian package.
# The layout under the prefix is fixed, since the parts find each other by it.

set(libraries wormfold_collectives wormfold_driver wormfold_systemc wormfold_tlm wormfold_testbench
              wormfold_mpi)

# The same names serve find_package and FetchContent.
foreach(library IN LISTS libraries)
  string(REPLACE "wormfold_" "wormfold::" alias ${library})
  add_library(${alias} ALIAS ${library})
endforeach()
add_executable(wormfold::wormfold ALIAS wormfold)

if(NOT WORMFOLD_INSTALL)
  return()
endif()

# Static libraries need all that they link, privately too.
set(pending ${libraries})
set(installed wormfold)
while(pending)
  list(POP_FRONT pending library)
  if(library MATCHES "^wormfold_" AND NOT library IN_LIST installed)
    list(APPEND installed ${library})
    get_property(linked TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "wormfold_[a-z_]+" linked "${linked}")
    list(APPEND pending ${linked})
  endif()
endwhile()

foreach(target IN LISTS installed)
  string(REPLACE "wormfold_" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(target STREQUAL wormfold_libsystemc)
    continue()
  endif()
  # mpi.h has a folder of its own, so that it hides no other MPI's.
  set(headers include)
  if(target STREQUAL wormfold_mpi)
    set(headers include/wormfold/mpi)
  endif()
  get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES
    "$<BUILD_INTERFACE:${folders}>" "$<INSTALL_INTERFACE:${headers}>")
  list(FILTER folders INCLUDE REGEX "/(include|generated)$")
  list(TRANSFORM folders APPEND /)
  install(DIRECTORY ${folders} DESTINATION ${headers})
endforeach()

add_custom_target(wormfold_installables)
add_dependencies(wormfold_installables ${installed})

set_target_properties(wormfold PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS ${installed} EXPORT wormfold RUNTIME DESTINATION bin LIBRARY DESTINATION lib
  ARCHIVE DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/installed-wrappers/ DESTINATION bin
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                   WORLD_EXECUTE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/models DESTINATION lib/wormfold FILES_MATCHING PATTERN *.so)
install(DIRECTORY rtl systemc/model sweeps waveforms DESTINATION share/wormfold
  PATTERN CMakeLists.txt EXCLUDE PATTERN README.md EXCLUDE)
install(DIRECTORY host-driver/examples systemc/examples DESTINATION share/wormfold
  PATTERN CMakeLists.txt EXCLUDE)
# The pages lie as they do in the checkout, so that their links hold.
install(DIRECTORY docs DESTINATION share/doc/wormfold COMPONENT manual)
install(FILES README.md DESTINATION share/doc/wormfold COMPONENT manual)
install(FILES waveforms/README.md DESTINATION share/doc/wormfold/waveforms COMPONENT manual)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(wormfold-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT wormfold NAMESPACE wormfold:: FILE wormfold-targets.cmake
  DESTINATION lib/cmake/wormfold)
install(FILES cmake/wormfold-config.cmake ${PROJECT_BINARY_DIR}/wormfold-config-version.cmake
  DESTINATION lib/cmake/wormfold)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT Wormfold)
set(CPACK_PACKAGE_DESCRIPTION "Cycle-accurate simulator, host driver, MPI library and Verilog RTL.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# New parameter sets are compiled on first use, and users' programs link the static libraries.
set(needs g++ make verilator libsystemc-dev libfmt-dev libcli11-dev nlohmann-json3-dev
          libtomlplusplus-dev libcsv-dev zlib1g-dev)
list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ccache, cmake, gtkwave")
include(CPack)
