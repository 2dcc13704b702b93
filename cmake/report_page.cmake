# The report's HTML, CSS and scripts become one string in a generated header. Editing them reconfigures.
set(page_folder ${PROJECT_SOURCE_DIR}/host/report/page)
set(page_scripts dom.js data.js layout.js figure.js colouring.js marks.js drawing.js charts.js table.js community.js
  candidates.js differences.js strata.js main.js)

function(stratawalk_read_page_files variable)
  set(whole "")
  foreach(name ${ARGN})
    file(READ ${page_folder}/${name} text)
    string(APPEND whole "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_folder}/${name})
  endforeach()
  set(${variable} "${whole}" PARENT_SCOPE)
endfunction()

stratawalk_read_page_files(PAGE_STYLE page.css)
stratawalk_read_page_files(PAGE_SCRIPT ${page_scripts})
stratawalk_read_page_files(PAGE page.html)
string(CONFIGURE "${PAGE}" PAGE @ONLY)
configure_file(${page_folder}/page_text.hpp.in ${PROJECT_BINARY_DIR}/generated/page_text.hpp @ONLY)
set_source_files_properties(host/report/page_data.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
