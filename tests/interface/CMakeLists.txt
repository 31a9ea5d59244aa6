# The library as a program's author meets it: the example, the headers and the symbols.
foreach(library tessera tessera_static)
  add_executable(example_${library} ${PROJECT_SOURCE_DIR}/examples/symv.c)
  target_compile_options(example_${library} PRIVATE -std=c11 -Wpedantic)
  target_link_libraries(example_${library} PRIVATE ${library})
  tessera_test(example_${library} interface example_${library})
  set_property(TEST example_${library} PROPERTY PASS_REGULAR_EXPRESSION "^y = 16 22 32\n$")
endforeach()

add_executable(kv_cache ${PROJECT_SOURCE_DIR}/examples/kv_cache.c)
target_compile_options(kv_cache PRIVATE -std=c11 -Wpedantic)
target_link_libraries(kv_cache PRIVATE tessera)
tessera_test(example_kv_cache interface kv_cache)
set_property(TEST example_kv_cache PROPERTY PASS_REGULAR_EXPRESSION
  "^scores = 4\nscores = 2 6\nscores = 1 3 5\nscores = 0.5 1.5 2.5 3.5\n$")

add_executable(from_cblas from_cblas.c)
target_compile_options(from_cblas PRIVATE -std=c99 -Wpedantic)
target_link_libraries(from_cblas PRIVATE blas)
tessera_test(from_cblas interface from_cblas)

# The reference header's two switches for 64-bit integers.
foreach(switch WeirdNEC CBLAS_API64)
  add_executable(cblas_with_${switch} cblas_switches.c)
  target_compile_definitions(cblas_with_${switch} PRIVATE ${switch})
  target_link_libraries(cblas_with_${switch} PRIVATE blas)
  tessera_test(cblas_with_${switch} interface cblas_with_${switch})
endforeach()

tessera_test(cblas_header interface sh ${CMAKE_CURRENT_SOURCE_DIR}/cblas_header.sh
  ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include/cblas.h
  /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}/cblas-netlib.h)
tessera_test(reference_symbols interface sh ${CMAKE_CURRENT_SOURCE_DIR}/reference_symbols.sh
  $<TARGET_FILE:blas> /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas/libblas.so.3)

# A sanitizer adds symbols and libraries, and its runtime belongs to the C compiler.
if(TESSERA_SANITIZE)
  skipped_test(symbols interface "the library is built with a sanitizer")
  skipped_test(from_cpp interface "the library is built with a sanitizer")
  return()
endif()

tessera_test(symbols interface sh ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh
  $<TARGET_FILE:tessera> $<TARGET_FILE:blas> $<TARGET_FILE:tessera_static>
  ${PROJECT_SOURCE_DIR}/include)

if(TARGET lapack)
  foreach(program lapack_user lapack_user_with_handler)
    add_executable(${program} lapack_user.c)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${program} PRIVATE m ${CMAKE_DL_LIBS})
    add_dependencies(${program} lapack tessera)
  endforeach()
  target_compile_definitions(lapack_user_with_handler PRIVATE OWN_HANDLER)
  set_target_properties(lapack_user_with_handler PROPERTIES ENABLE_EXPORTS ON)
  tessera_test(liblapack interface sh ${CMAKE_CURRENT_SOURCE_DIR}/liblapack.sh
    $<TARGET_FILE_DIR:lapack> /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}
    $<TARGET_FILE:lapack_user> $<TARGET_FILE:lapack_user_with_handler>)
else()
  skipped_test(liblapack interface "liblapack.so.3 is left out")
endif()

foreach(script abi abi_can_fail)
  tessera_test(${script} interface sh ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
    ${CMAKE_C_COMPILER} $<TARGET_FILE:tessera> ${PROJECT_SOURCE_DIR}/include)
endforeach()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_executable(from_cpp from_cpp.cpp)
  target_compile_options(from_cpp PRIVATE -std=c++11 -Wpedantic)
  target_link_libraries(from_cpp PRIVATE tessera)
  tessera_test(from_cpp interface from_cpp)
  add_executable(cblas_from_cpp from_cblas.cpp)
  target_compile_options(cblas_from_cpp PRIVATE -std=c++11 -Wpedantic)
  target_link_libraries(cblas_from_cpp PRIVATE blas)
  tessera_test(cblas_from_cpp interface cblas_from_cpp)
else()
  skipped_test(from_cpp interface "there is no C++ compiler")
endif()
