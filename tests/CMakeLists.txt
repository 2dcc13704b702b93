file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC
  stratawalk stratawalk_internal GTest::gmock_main ZLIB::ZLIB fmt::fmt
  hwy::hwy nlohmann_json::nlohmann_json)
target_compile_options(test_support PUBLIC -O1)
add_dependencies(test_support stratawalk_cli)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/emulator/[^/]*$")
add_executable(stratawalk_tests ${test_sources})
target_link_libraries(stratawalk_tests PRIVATE test_support)
set_source_files_properties(complexes/complexes_test.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)

include(GoogleTest)
gtest_discover_tests(stratawalk_tests TEST_FILTER -Gpu* WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DISCOVERY_MODE PRE_TEST)
add_test(NAME OnHardware.Gpu COMMAND stratawalk_tests --gtest_filter=Gpu* WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(OnHardware.Gpu PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU: ")

if(NOT STRATAWALK_SANITIZE)
  add_test(NAME InstalledLibrary.BuildsTheManualsExample
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/installed_library.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()

function(use_built_package test)
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION
    "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endfunction()

if(STRATAWALK_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(script ${python_tests})
    cmake_path(GET script STEM name)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${script})
    use_built_package(Python.${name})
  endforeach()
endif()
