set(mpirun $<TARGET_FILE:wormfold> mpirun --quiet)

# Runs a program unchanged under Open MPI, if that is installed.
function(open_mpi_test name source ranks)
  add_test(NAME "Open MPI: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/open_mpi.sh ${source} ${ranks})
  set_tests_properties("Open MPI: ${name}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
endfunction()

# portable_test(NAME RANKS...): offloaded and in software on each number of ranks, and under Open MPI
# on the first.
function(portable_test name)
  add_executable(mpi_test_${name} portable/${name}.c)
  set_target_properties(mpi_test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(mpi_test_${name} PRIVATE -O0)
  target_link_libraries(mpi_test_${name} PRIVATE wormfold_mpi)
  foreach(ranks IN LISTS ARGN)
    foreach(algorithm IN ITEMS offload software)
      add_test(NAME "MPI: ${name} on ${ranks} ranks by ${algorithm}"
        COMMAND ${mpirun} -n ${ranks} --algorithm ${algorithm} $<TARGET_FILE:mpi_test_${name}>)
    endforeach()
  endforeach()
  open_mpi_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/portable/${name}.c ${ARGV1})
endfunction()

portable_test(collectives 5 1 2 16)
portable_test(communicators 5 16)
portable_test(datatypes 3)
portable_test(environment 2)
portable_test(intercommunicators 5 4)
portable_test(point_to_point 2 1 5)
portable_test(reductions 5 1)
portable_test(topologies 7)

add_test(NAME "MPI: collectives by a named algorithm on a hypercube with stalls"
  COMMAND ${mpirun} --topology hypercube:3 --nodes 6,1,3,4,0 --algorithm ring --stall-rate 0.2
          $<TARGET_FILE:mpi_test_collectives>)

# Open MPI 4.1.4 fails these two through faults of its own, which docs/mpi.md names.
add_test(NAME "MPI: min and max with the highest bit set"
  COMMAND ${mpirun} -n 5 $<TARGET_FILE:mpi_test_reductions> highest-bit)
add_test(NAME "MPI: neighbours on rings of 1 and 2"
  COMMAND ${mpirun} -n 6 $<TARGET_FILE:mpi_test_topologies> short-rings)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/host-driver/examples/mpi/*.c*)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  string(REPLACE "_" "-" name ${name})
  add_test(NAME "MPI: example ${name}" COMMAND ${mpirun} -n 16 $<TARGET_FILE:mpi-${name}>)
  open_mpi_test("example ${name}" ${source} 4)
endforeach()

find_package(Threads REQUIRED)
add_executable(mpi_scenarios launcher/scenarios.c)
set_target_properties(mpi_scenarios PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(mpi_scenarios PRIVATE wormfold_mpi Threads::Threads)

set(script ${CMAKE_CURRENT_SOURCE_DIR}/launcher/launcher_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} cases REGEX "^test_")
list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
foreach(case IN LISTS cases)
  string(REPLACE "_" " " words ${case})
  add_test(NAME "mpirun: ${words}"
    COMMAND ${script} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} $<TARGET_FILE:mpi_scenarios> test_${case})
  set_tests_properties("mpirun: ${words}" PROPERTIES TIMEOUT 300)
endforeach()
