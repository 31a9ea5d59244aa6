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
