# libFuzzer targets for the readers: a project of its own, since it needs Clang. `run` builds and runs them.
cmake_minimum_required(VERSION 3.24)
project(stratawalk_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -fno-sanitize-coverage=stack-depth -D_GLIBCXX_ASSERTIONS)
# Beside the parsers stands code that runs scans, which they never reach.
add_link_options(-fsanitize=fuzzer,address,undefined -no-pie LINKER:--unresolved-symbols=ignore-all)

set(root ${PROJECT_SOURCE_DIR}/../..)
file(GLOB sources CONFIGURE_DEPENDS
  ${root}/host/io/*/*.cpp ${root}/host/core/*.cpp ${root}/kernels/adjacency/*.cpp ${root}/kernels/common/*.cpp
  ${root}/host/coexpress/read_*.cpp ${root}/host/coexpress/expression_layout.cpp ${root}/host/shards/*.cpp
  ${root}/host/local/community_writer.cpp ${root}/host/multixrank/config.cpp)
add_library(readers STATIC ${sources} ${root}/tests/support/parser_checks.cpp)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(readers SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_include_directories(readers PUBLIC ${root} ${root}/include)
target_compile_definitions(readers PRIVATE STRATAWALK_VERSION="fuzz")
target_link_libraries(readers PUBLIC ZLIB::ZLIB isal EXPAT::EXPAT fmt::fmt hwy::hwy nlohmann_json::nlohmann_json
  yaml-cpp)

# Each folder of samples names a parser, and gives its fuzzer a start.
file(GLOB parsers RELATIVE ${PROJECT_SOURCE_DIR}/samples CONFIGURE_DEPENDS samples/*)
foreach(parser ${parsers})
  add_executable(fuzz_${parser} fuzzer.cc)
  target_compile_definitions(fuzz_${parser} PRIVATE PARSER="${parser}")
  target_link_libraries(fuzz_${parser} PRIVATE readers)
endforeach()
