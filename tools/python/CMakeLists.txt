# The extension module. BUILD/python is a whole package, to put on PYTHONPATH; a wheel installs from it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

add_compile_options(-Wno-shadow)  # For nanobind's own sources.
set(package ${PROJECT_BINARY_DIR}/python/stratawalk)
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(stratawalk_python NB_SUPPRESS_WARNINGS ${core_sources})
set_target_properties(stratawalk_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(stratawalk_python PRIVATE stratawalk)
target_link_options(stratawalk_python PRIVATE LINKER:--exclude-libs,ALL)
add_custom_command(TARGET stratawalk_python POST_BUILD
  COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/cmake/write_stubs.py ${package})

if(NOT SKBUILD)
  set_target_properties(stratawalk_python PROPERTIES INSTALL_RPATH $ORIGIN/../../lib)
  file(GLOB package_files CONFIGURE_DEPENDS stratawalk/*.py stratawalk/py.typed)
  file(MAKE_DIRECTORY ${package})
  foreach(source ${package_files})
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
  return()
endif()

# A wheel has the GPU module, and the libraries that few systems have, in stratawalk/lib. Its command is the
# program itself, which finds that folder in a virtual or conda environment, a home, a system or a --target.
set_target_properties(stratawalk_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set(python python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
set(places lib/${python}/site-packages lib64/${python}/site-packages lib/${python}/dist-packages .)
list(TRANSFORM places REPLACE "(.+)" "$ORIGIN/../\\1/stratawalk/lib")
set_target_properties(stratawalk_cli PROPERTIES INSTALL_RPATH "${places}")

install(TARGETS stratawalk_python RUNTIME_DEPENDENCY_SET needed LIBRARY DESTINATION stratawalk)
install(FILES ${package}/_core.pyi ${package}/_keywords.pyi DESTINATION stratawalk)
install(TARGETS stratawalk_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
if(TARGET stratawalk_cuda)
  install(TARGETS stratawalk_cuda LIBRARY DESTINATION stratawalk/lib)
endif()
install(RUNTIME_DEPENDENCY_SET needed PRE_INCLUDE_REGEXES "^lib(fmt|hwy|isal|yaml-cpp)[.]" PRE_EXCLUDE_REGEXES .
  LIBRARY DESTINATION stratawalk/lib)
foreach(library fmt hwy isal yaml-cpp)
  install(FILES /usr/share/doc/lib${library}-dev/copyright DESTINATION stratawalk/lib RENAME ${library}.copyright OPTIONAL)
endforeach()
