# Plain MPI programs: matrix_vector.c becomes mpi-matrix-vector. tests/mpi runs them.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REPLACE "_" "-" name mpi-${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE wormfold_mpi m)
  add_dependencies(wormfold_programs ${name})
endforeach()
