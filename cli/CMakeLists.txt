# Everything but main() is a library, so that the tests can link a copy with a fault in it.
add_library(tessera_command STATIC
  help.c
  info.c
  machine.c
  message.c
  bench/bench.c
  bench/label.c
  bench/options.c
  bench/process.c
  bench/race.c
  bench/result.c
  bench/cases/case_line.c
  bench/cases/case_list.c
  bench/cases/lapack.c
  bench/cases/matrix.c
  bench/cases/placement.c
  bench/cases/problem.c
  bench/cases/routines.c
  bench/cases/suites.c
  bench/cases/sweep.c
  bench/cases/tiles.c
  bench/gpu/device.c
  bench/gpu/survey.c
  bench/report/json.c
  bench/report/summary.c
  bench/report/table.c
  bench/worker/batches.c
  bench/worker/calls.c
  bench/worker/check_elimination.c
  bench/worker/check_lapack.c
  bench/worker/check_matrices.c
  bench/worker/check_reflectors.c
  bench/worker/check_tiles.c
  bench/worker/crew.c
  bench/worker/lapack_calls.c
  bench/worker/lapack_operands.c
  bench/worker/library.c
  bench/worker/matrices.c
  bench/worker/matrix_calls.c
  bench/worker/operands.c
  bench/worker/plain_products.c
  bench/worker/python.c
  bench/worker/residuals.c
  bench/worker/sampling.c
  bench/worker/stopwatch.c
  bench/worker/tiles.c
  bench/worker/worker.c
  bench/worker/yardsticks.c)
target_include_directories(tessera_command PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
                                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tessera_command PUBLIC
  tessera_static tessera_reference Threads::Threads m ${CMAKE_DL_LIBS})
# Were our BLAS symbols exported, a peer's calls to its own routines would reach ours.
target_link_options(tessera_command INTERFACE LINKER:--exclude-libs,libtessera.a)
# One caller serves many signatures.
target_compile_options(tessera_command PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)

# Each suite becomes a string: SUITE_TILES_INSERT for bench/suites/tiles-insert.txt.
file(GLOB suites CONFIGURE_DEPENDS bench/suites/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suites})
set(suite_texts "")
foreach(suite IN LISTS suites)
  get_filename_component(name ${suite} NAME_WE)
  string(MAKE_C_IDENTIFIER SUITE_${name} name)
  string(TOUPPER ${name} name)
  file(READ ${suite} text HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" text ${text})
  string(APPEND suite_texts "#define ${name} \"${text}\"\n")
endforeach()
configure_file(bench/suites/suite_texts.h.in suite_texts.h @ONLY)

# The loops that measure the machine, once per vector width.
set(vector_widths 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  list(APPEND vector_widths 32 64)
endif()
foreach(width IN LISTS vector_widths)
  add_library(tessera_loops_${width} OBJECT bench/worker/loops.c)
  target_compile_definitions(tessera_loops_${width} PRIVATE VECTOR_BYTES=${width})
  target_compile_options(tessera_loops_${width} PRIVATE -O2 -ffp-contract=fast)
  target_sources(tessera_command PRIVATE $<TARGET_OBJECTS:tessera_loops_${width}>)
endforeach()

add_executable(tessera_cli main.c)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_link_libraries(tessera_cli PRIVATE tessera_command)
add_subdirectory(run)
