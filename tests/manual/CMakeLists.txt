if(WORMFOLD_INSTALL)
  add_test(NAME "every link of the installed manual leads to a file"
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/links_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
endif()
