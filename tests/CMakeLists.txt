file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(stratawalk_tests ${test_sources})
target_link_libraries(stratawalk_tests PRIVATE
  stratawalk stratawalk_internal GTest::gmock_main OpenMP::OpenMP_CXX ZLIB::ZLIB fmt::fmt
  hwy::hwy nlohmann_json::nlohmann_json)
target_compile_options(stratawalk_tests PRIVATE -O1)
add_dependencies(stratawalk_tests stratawalk_cli)

include(GoogleTest)
gtest_discover_tests(stratawalk_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
