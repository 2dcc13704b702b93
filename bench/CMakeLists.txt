# One program per source file: NAME.cpp gives bin/bench_NAME.
file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${bench_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE stratawalk stratawalk_internal OpenMP::OpenMP_CXX fmt::fmt)
endforeach()
