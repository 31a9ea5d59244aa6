if(TESSERA_SANITIZE)
  skipped_test(python python "Python cannot load a sanitized library")
  return()
elseif(NOT TARGET python_package)
  skipped_test(python python "there is no Python 3.9 or later with its headers")
  return()
endif()

# Each file is a test, so that they run side by side.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file ${files})
  string(REGEX REPLACE "^test_(.*)\\.py$" "python_\\1" name ${file})
  tessera_test(${name} python sh ${CMAKE_CURRENT_SOURCE_DIR}/pytest.sh ${PROJECT_BINARY_DIR}
               ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_property(TEST ${name} PROPERTY ENVIRONMENT PYTHON=${Python_EXECUTABLE})
endforeach()

# test_cuda.py gets the library that runs on the stand-in driver, preloaded after gcc's ASan.
if(TARGET stand_in AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_library(emulated_library SHARED $<TARGET_OBJECTS:module_images>)
  set_target_properties(emulated_library PROPERTIES OUTPUT_NAME tessera SOVERSION 0
                        LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_options(emulated_library PRIVATE -fsanitize=address,undefined
                      LINKER:--disable-new-dtags,--no-as-needed)
  target_link_libraries(emulated_library PRIVATE
                        -Wl,--whole-archive without_images -Wl,--no-whole-archive stand_in)
  add_dependencies(emulated_library emulated_modules)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(TEST python_cuda APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
               PRELOAD=${asan}:$<TARGET_FILE:emulated_library>)
  set_property(TEST python_cuda APPEND PROPERTY LABELS cuda)
endif()
