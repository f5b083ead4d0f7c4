# Puts the report's page into the library, with the chart library that the distribution provides.
find_file(D3_SCRIPT d3.min.js PATHS /usr/share/javascript/d3 DOC "D3 version 3" REQUIRED)
find_file(D3_LICENSE copyright PATHS /usr/share/doc/libjs-d3 NO_DEFAULT_PATH
  DOC "Its licence" REQUIRED)

set(script_files figure.js network.js curves.js sweep.js page.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  page.html style.css ${script_files} ${D3_SCRIPT})

file(READ ${D3_SCRIPT} d3)
file(READ ${D3_LICENSE} d3_license)
string(REPLACE "<" "&lt;" d3_license "${d3_license}")
file(READ style.css style)
set(scripts "")
foreach(name IN LISTS script_files)
  file(READ ${name} script)
  string(APPEND scripts "${script}\n")
endforeach()
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)

configure_file(report_page.cpp.in report_page.cpp @ONLY)
target_sources(wormfold_testbench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
