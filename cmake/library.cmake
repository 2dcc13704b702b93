# The library, folder by folder. Each folder is a target whose include path holds links to itself and to the
# folders that it may use, so that an #include against this order does not compile.
add_library(stratawalk STATIC)
add_library(stratawalk::stratawalk ALIAS stratawalk)
target_compile_features(stratawalk PUBLIC cxx_std_20)
target_include_directories(stratawalk PUBLIC include)

function(add_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "USES;LIBRARIES")
  cmake_path(GET folder FILENAME name)
  cmake_path(GET folder PARENT_PATH parent)
  set(view ${PROJECT_BINARY_DIR}/folders/${name})
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(stratawalk_${name} OBJECT ${sources})
  list(TRANSFORM its_USES PREPEND stratawalk_)
  target_include_directories(stratawalk_${name} PUBLIC ${view} include)
  target_include_directories(stratawalk_${name} SYSTEM PRIVATE
    ${RANDOM123_INCLUDE_DIR} ${EIGEN_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
  target_link_libraries(stratawalk_${name} PUBLIC ${its_USES} ${its_LIBRARIES})
  # The shared library is linked from these objects, so they keep their symbols, but still call each other directly.
  set_target_properties(stratawalk_${name} PROPERTIES CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(stratawalk_${name} PRIVATE -fno-semantic-interposition -fopenmp-simd)
  target_compile_definitions(stratawalk_${name} PRIVATE STRATAWALK_VERSION="${PROJECT_VERSION}")

  # Parsing the same headers again would be a third of the build. Kernels choose their instructions before them.
  if(name STREQUAL core)
    target_precompile_headers(stratawalk_core PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <mutex>
      <numeric> <optional> <span> <unordered_map> <variant> <fmt/format.h>)
  elseif(its_USES)
    target_precompile_headers(stratawalk_${name} REUSE_FROM stratawalk_core)
  endif()

  target_sources(stratawalk PRIVATE $<TARGET_OBJECTS:stratawalk_${name}>)
  target_link_libraries(stratawalk PRIVATE ${its_LIBRARIES})
endfunction()

add_folder(kernels           LIBRARIES fmt::fmt hwy::hwy Threads::Threads)
add_folder(host/core         USES kernels LIBRARIES nlohmann_json::nlohmann_json)
add_folder(host/device       USES core LIBRARIES ${CMAKE_DL_LIBS})

add_folder(host/io/write     USES core LIBRARIES ZLIB::ZLIB)
add_folder(host/io/text      USES core LIBRARIES isal)
add_folder(host/io/tables    USES text)
add_folder(host/io/networks  USES tables write LIBRARIES EXPAT::EXPAT)

add_folder(host/local        USES device)
add_folder(host/rank         USES local)
add_folder(host/modules      USES core)
add_folder(host/compare      USES core)
add_folder(host/multixrank   USES text write LIBRARIES yaml-cpp::yaml-cpp)
add_folder(host/hidden       USES device)
add_folder(host/complexes    USES device)
add_folder(host/coexpress    USES device tables)
add_folder(host/enrich       USES core)
add_folder(host/evaluate     USES text)
add_folder(host/generate     USES core)
add_folder(host/shards       USES text LIBRARIES ZLIB::ZLIB)
add_folder(host/report       USES write)
add_folder(host/doctor       USES local rank hidden complexes coexpress)

include(cmake/report_page.cmake)
