cmake_minimum_required(VERSION 3.24)
project(stratawalk VERSION 0.3.0 LANGUAGES CXX)

option(STRATAWALK_CUDA "Build the GPU module where nvcc is found" ON)
option(STRATAWALK_TESTS "Build the tests and benchmarks" OFF)
option(STRATAWALK_EMULATOR "Build the CUDA code for the CPU too, to test it; needs the toolkit's headers" OFF)
option(STRATAWALK_PYTHON "Build the Python package, with the nanobind of Python_EXECUTABLE" OFF)
option(STRATAWALK_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, so one relative path finds the GPU module in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

include(cmake/dependencies.cmake)

# A fused multiply-add rounds differently, and results must be the same bytes on every device.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-math-errno>")
if(STRATAWALK_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# What code inside the project compiles against; users see include/ alone.
add_library(stratawalk_internal INTERFACE)
target_include_directories(stratawalk_internal INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(stratawalk_internal SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(stratawalk_internal INTERFACE STRATAWALK_VERSION="${PROJECT_VERSION}")

include(cmake/library.cmake)

if(STRATAWALK_CUDA)
  include(cmake/cuda.cmake)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS tools/cli/*.cpp)
add_executable(stratawalk_cli ${cli_sources})
set_target_properties(stratawalk_cli PROPERTIES OUTPUT_NAME stratawalk)
target_link_libraries(stratawalk_cli PRIVATE stratawalk CLI11::CLI11 fmt::fmt)
target_compile_options(stratawalk_cli PRIVATE -O1)  # No hot code here, and CLI11 is slow to optimise.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  # CLI11 is all in headers, so as one unit the commands compile it only once.
  set_target_properties(stratawalk_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

if(STRATAWALK_PYTHON)
  add_subdirectory(tools/python)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(STRATAWALK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(STRATAWALK_EMULATOR)
  add_subdirectory(tests/emulator)
endif()
