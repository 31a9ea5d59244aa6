add_executable(lapack_cases main.c)
target_link_libraries(lapack_cases PRIVATE lapack_harness harness tessera)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(lapack_conduct conduct.c)
  target_link_libraries(lapack_conduct PRIVATE lapack_harness harness
                        -Wl,--whole-archive tessera_static -Wl,--no-whole-archive)
  target_include_directories(lapack_conduct PRIVATE ${PROJECT_SOURCE_DIR}/src)

  add_executable(lapack_resources resources.c)
  target_link_libraries(lapack_resources PRIVATE scarcity lapack_harness harness
                        -Wl,--whole-archive tessera_static -Wl,--no-whole-archive)
endif()
