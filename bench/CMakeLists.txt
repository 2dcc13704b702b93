# One program per source file: NAME.cpp gives bin/bench_NAME.
file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${bench_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE stratawalk stratawalk_internal fmt::fmt)
endforeach()

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND AND NOT STRATAWALK_SANITIZE)
  add_test(NAME Quality.GeneratedNetworks COMMAND Python3::Interpreter -m reproduce.quick
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Quality.GeneratedNetworks PROPERTIES ENVIRONMENT STRATAWALK_BUILD=${PROJECT_BINARY_DIR})
endif()
