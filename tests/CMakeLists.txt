find_package(Catch2 REQUIRED)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(wormfold_test_main STATIC support/catch_main.cpp)
  target_compile_options(wormfold_test_main PRIVATE -O0)
  target_link_libraries(wormfold_test_main PUBLIC Catch2::Catch2)
else()
  add_library(wormfold_test_main INTERFACE)
  target_link_libraries(wormfold_test_main INTERFACE Catch2::Catch2WithMain)
endif()
include(Catch)

# Verilates a top of the RTL into `target`. The runs are short, so compiling counts for more than
# running. The other arguments are those of verilate(), and end with Verilator's own.
function(wormfold_verilate target)
  set(rtl ${PROJECT_SOURCE_DIR}/rtl)
  # verilate() remembers the files that it found until its arguments change.
  file(MD5 ${rtl}/wormfold.f file_list)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rtl}/wormfold.f)
  verilate(${target}
    INCLUDE_DIRS ${rtl} ${rtl}/alu ${rtl}/collective ${rtl}/common ${rtl}/interface ${rtl}/router
    OPT_FAST -O0 OPT_SLOW -O0 OPT_GLOBAL -O0
    ${ARGN} -Wall --output-split 0 -DWF_FILE_LIST=${file_list})
endfunction()

# One test program from the .cpp files of the calling folder, linked to the given targets.
function(wormfold_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  wormfold_unity(${name})
  # Test bodies are slow to optimize and gain nothing from it.
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE wormfold_test_main ${ARGN})
  catch_discover_tests(${name} PROPERTIES ENVIRONMENT WORMFOLD_CACHE=${PROJECT_BINARY_DIR}/test-models)
endfunction()

file(GLOB_RECURSE folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM folders ${CMAKE_CURRENT_LIST_FILE})
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
