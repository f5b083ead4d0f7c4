# Each example checks its own answer, so each is also a test.
foreach(name IN ITEMS gradient rows)
  add_executable(example-${name} ${name}.cpp)
  target_link_libraries(example-${name} PRIVATE wormfold_systemc)
  add_test(NAME example-${name} COMMAND example-${name})
endforeach()

add_subdirectory(mpi)
