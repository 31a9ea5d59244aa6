cmake_minimum_required(VERSION 3.16)
project(tessera LANGUAGES C)

option(TESSERA_CLI "Build the tessera command" ON)
option(TESSERA_TESTS "Build the tests (needs cmocka)" OFF)
option(TESSERA_WERROR "Treat warnings as errors" OFF)
set(TESSERA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Every fused multiply-add is written out: one that the compiler chose would change the bits.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wvla
                    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>)
add_compile_definitions(_GNU_SOURCE)
if(TESSERA_WERROR)
  add_compile_options(-Werror)
endif()
if(TESSERA_SANITIZE)
  # With their loops unrolled, instrumented kernels take ten times as long to compile.
  add_compile_options(-fsanitize=${TESSERA_SANITIZE} -fno-sanitize-recover=all -g1 -Og)
  add_link_options(-fsanitize=${TESSERA_SANITIZE})
endif()

find_package(Threads REQUIRED)

add_subdirectory(src)
if(TESSERA_CLI)
  add_subdirectory(cli)
endif()
if(TESSERA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
