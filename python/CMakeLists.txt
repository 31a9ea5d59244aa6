# The Python package. The build folder's python/ is a working copy of it, for PYTHONPATH.
if(NOT TESSERA_PYTHON AND (TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING OR CMAKE_VERSION VERSION_LESS 3.18))
  return()
endif()
# The tests' virtual environment is made by the same program.
find_program(Python_EXECUTABLE python3)
if(TESSERA_PYTHON)
  set(required REQUIRED)
endif()
find_package(Python 3.9 ${required} COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/tessera)
file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
Python_add_library(python_package MODULE WITH_SOABI ${core_sources})
target_include_directories(python_package PRIVATE ../src) # for tile/doubles.h
target_link_libraries(python_package PRIVATE tessera Threads::Threads)
set_target_properties(python_package PROPERTIES OUTPUT_NAME _core C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tessera tessera/*)
list(REMOVE_ITEM files __pycache__)
foreach(name ${files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tessera/${name} ${package}/${name} SYMBOLIC)
endforeach()

# A wheel holds no links, so the library goes in under the name that the loader asks for.
if(SKBUILD)
  install(TARGETS python_package DESTINATION tessera COMPONENT python)
  get_target_property(soversion tessera SOVERSION)
  install(PROGRAMS $<TARGET_FILE:tessera> DESTINATION tessera RENAME libtessera.so.${soversion}
          COMPONENT python)
endif()
