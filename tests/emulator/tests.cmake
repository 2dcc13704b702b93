# What runs on the emulator: the tests that a real GPU also runs, and those of the emulated machine's faults.
include(GoogleTest)
set(run ${emulator_folder}/run)

# Usage: add_emulated_test(NAME FILTER VARIABLE=VALUE...), for tests of stratawalk_tests.
function(add_emulated_test name filter)
  add_test(NAME Emulated.${name} COMMAND ${run} $<TARGET_FILE:stratawalk_tests> --gtest_filter=${filter}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Emulated.${name} PROPERTIES
    ENVIRONMENT "${ARGN}" FAIL_REGULAR_EXPRESSION "no GPU: ;Running 0 tests" LABELS emulated)
endfunction()

add_emulated_test(Desktop.Scans "GpuScans.*" EMU_CARD=desktop)
add_emulated_test(Desktop.Seeds "GpuLocal.*" EMU_CARD=desktop)
add_emulated_test(Desktop.Others "Gpu*-GpuScans.*:GpuLocal.*" EMU_CARD=desktop)
# Only scans depend on the card. The human multiplex is counted by node on an H100, and hashed on the others.
add_emulated_test(Turing.Scans "GpuScans.*" EMU_CARD=turing EMU_SEED=2)
add_emulated_test(H100.Scans "GpuScans.*" EMU_CARD=h100 EMU_SEED=3)
add_emulated_test(AddressSanitizer "GpuKernels.*" EMU_SANITIZE=address)
# ThreadSanitizer slows with every thread that a process has had, so each of its tests has a process.
foreach(kernels OfSeeds OfRankings OfTheProductBesideTheLibrarys OfHiddenCommunities OfHiddenCommunitiesAtHubs OfComplexes
                OfCoexpression)
  add_emulated_test(ThreadSanitizer.${kernels} GpuKernels.${kernels} EMU_SANITIZE=thread)
endforeach()

if(STRATAWALK_PYTHON)
  add_test(NAME Emulated.Python
    COMMAND ${run} ${Python_EXECUTABLE} -m pytest -q ${PROJECT_SOURCE_DIR}/tests/python/emulated_gpu.py)
  use_built_package(Emulated.Python)
  set_tests_properties(Emulated.Python PROPERTIES LABELS emulated)
endif()

# Usage: expect_planted(FAULT VARIANT OUTPUT). These show that the tests above can fail.
function(expect_planted fault variant output)
  set(name Emulated.PlantedFault.${fault}.${variant})
  add_test(NAME ${name} COMMAND sh -c "$0 $1 ${fault} || true" ${run} $<TARGET_FILE:planted_faults_${variant}>)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT EMU_SANITIZE=${variant} PASS_REGULAR_EXPRESSION ${output} LABELS emulated)
endfunction()

foreach(variant plain address thread)
  expect_planted(none ${variant} "^the right sum")
endforeach()
expect_planted(dropped_barrier plain "a wrong sum")
expect_planted(split_barrier plain "threads wait at different barriers")
expect_planted(dropped_barrier thread "data race")
expect_planted(dropped_warp_barrier thread "data race")
expect_planted(plain_addition thread "data race")
expect_planted(overrun address "heap-buffer-overflow")

add_library(emulated_limits_test OBJECT limits_test.cu ${PROJECT_SOURCE_DIR}/kernels/cuda/sparse.cu)
use_emulated_cuda(emulated_limits_test)
file(GLOB machine_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(stratawalk_emulated_tests ${machine_tests})
target_link_libraries(stratawalk_emulated_tests PRIVATE test_support emulated_limits_test emulator_runtime)
add_dependencies(stratawalk_emulated_tests emulator_plain)
set_target_properties(stratawalk_emulated_tests PROPERTIES CROSSCOMPILING_EMULATOR ${run})
gtest_discover_tests(stratawalk_emulated_tests TEST_PREFIX Emulated. DISCOVERY_MODE PRE_TEST
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES LABELS emulated FAIL_REGULAR_EXPRESSION "no GPU: ")
