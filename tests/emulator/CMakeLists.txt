# The GPU module built for the CPU. BUILD/emulator/VARIANT holds it beside stand-ins for the driver and cuBLAS,
# so a program with that folder on its library path has a GPU. None of this is installed.
find_package(CUDAToolkit 12 REQUIRED)
find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)
set(emulator_folder ${PROJECT_BINARY_DIR}/emulator)

# The runtime is never sanitized itself: its scheduler is what orders the threads that the sanitizers watch.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Wshadow;-ffp-contract=off" LINK_OPTIONS "")
set(CMAKE_INSTALL_RPATH $ORIGIN)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(emulator_runtime SHARED ${runtime_sources})
set_target_properties(emulator_runtime PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${emulator_folder}/runtime CXX_VISIBILITY_PRESET default)
target_include_directories(emulator_runtime SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(emulator_runtime PRIVATE -g1 -fno-semantic-interposition)
target_link_libraries(emulator_runtime PUBLIC stratawalk_internal PRIVATE Boost::context)

# What makes C++ of CUDA. The stand-in headers come before the project's and the toolkit's.
function(use_emulated_cuda target)
  target_include_directories(${target} BEFORE PRIVATE include)
  target_compile_options(${target} PRIVATE
    "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/include/cuda_language.hpp" -O1 -g1 -Wno-unknown-pragmas)
  target_link_libraries(${target} PRIVATE emulator_runtime)
endfunction()

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cu)
set_source_files_properties(${cuda_sources} limits_test.cu planted_faults.cu PROPERTIES LANGUAGE CXX)
set(plain_flags "")
set(address_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
set(thread_flags -fsanitize=thread)
foreach(variant plain address thread)
  set(folder ${emulator_folder}/${variant})
  add_library(emulator_${variant} MODULE ${cuda_sources})
  add_executable(planted_faults_${variant} planted_faults.cu)
  foreach(target emulator_${variant} planted_faults_${variant})
    use_emulated_cuda(${target})
    target_compile_options(${target} PRIVATE ${${variant}_flags})
    target_link_options(${target} PRIVATE ${${variant}_flags})
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
  endforeach()
  set_target_properties(emulator_${variant} PROPERTIES OUTPUT_NAME stratawalk_cuda)
  file(MAKE_DIRECTORY ${folder})
  foreach(library libcuda.so.1 libcublas.so.${CUDAToolkit_VERSION_MAJOR})
    file(CREATE_LINK ../runtime/libcuda.so.1 ${folder}/${library} SYMBOLIC)
  endforeach()
endforeach()

configure_file(run.in ${emulator_folder}/run @ONLY)
if(STRATAWALK_TESTS)
  include(tests.cmake)
endif()
