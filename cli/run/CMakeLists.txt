# `tessera run`: its part of the command, and the library that it preloads.
file(RELATIVE_PATH libdir_from_bindir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(soname TESSERA_SONAME="$<TARGET_SONAME_FILE_NAME:tessera>")

add_library(tessera_run_command OBJECT child.c environment.c report.c routines.c run.c witness.c)
target_include_directories(tessera_run_command PRIVATE ..)
target_compile_definitions(tessera_run_command PRIVATE
  ${soname} LIBDIR_FROM_BINDIR="${libdir_from_bindir}")
target_sources(tessera_command PRIVATE $<TARGET_OBJECTS:tessera_run_command>)

# The entrances are in assembly.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
  return()
endif()
add_library(tessera_run MODULE routines.c preload/conventions.c preload/entrances.c
  preload/libraries.c preload/record.c preload/sites.c preload/thread_counts.c)
target_include_directories(tessera_run PRIVATE .)
target_compile_definitions(tessera_run PRIVATE ${soname})
# Link-time optimisation cannot see what assembly defines and uses.
target_compile_options(tessera_run PRIVATE -fvisibility=hidden -fno-lto
                       $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
target_link_libraries(tessera_run PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(tessera_run PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/tessera)
add_dependencies(tessera_run tessera)
add_dependencies(tessera_cli tessera_run)
