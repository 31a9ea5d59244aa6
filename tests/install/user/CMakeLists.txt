# A user's project in one LANGUAGE. It builds MAIN on an installed Tessera, or on one in CHECKOUT.
cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES ${LANGUAGE})

if(CHECKOUT)
  # A name that Tessera uses in a build of its own.
  add_custom_target(blas)
  add_subdirectory(${CHECKOUT} tessera)
else()
  find_package(tessera ${VERSION} REQUIRED)
endif()

add_executable(shared ${MAIN})
target_link_libraries(shared PRIVATE tessera::tessera)
add_executable(static ${MAIN})
target_link_libraries(static PRIVATE tessera::tessera_static)
if(LANGUAGE STREQUAL Fortran AND TARGET tessera::lapack)
  add_executable(solve solve.f90)
  target_link_libraries(solve PRIVATE tessera::lapack)
endif()
add_executable(wholly_static ${MAIN})
target_link_libraries(wholly_static PRIVATE tessera::tessera_static -static)
