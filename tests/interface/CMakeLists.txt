# The library as a program's author meets it: the example, the header and the symbols.
foreach(library tessera tessera_static)
  add_executable(example_${library} ${PROJECT_SOURCE_DIR}/examples/symv.c)
  target_compile_options(example_${library} PRIVATE -std=c11 -Wpedantic)
  target_link_libraries(example_${library} PRIVATE ${library})
  tessera_test(example_${library} interface example_${library})
  set_property(TEST example_${library} PROPERTY PASS_REGULAR_EXPRESSION "^y = 16 22 32\n$")
endforeach()

# A sanitizer adds symbols and libraries, and its runtime belongs to the C compiler.
if(TESSERA_SANITIZE)
  skipped_test(symbols interface "the library is built with a sanitizer")
  skipped_test(from_cpp interface "the library is built with a sanitizer")
  return()
endif()

tessera_test(symbols interface sh ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh
  $<TARGET_FILE:tessera> $<TARGET_FILE:tessera_static> ${PROJECT_SOURCE_DIR}/include/tessera.h)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_executable(from_cpp from_cpp.cpp)
  target_compile_options(from_cpp PRIVATE -std=c++11 -Wpedantic)
  target_link_libraries(from_cpp PRIVATE tessera)
  tessera_test(from_cpp interface from_cpp)
else()
  skipped_test(from_cpp interface "there is no C++ compiler")
endif()
