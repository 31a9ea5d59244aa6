# Everything but main() is a library, so that the tests can link a copy with a fault in it.
add_library(tessera_command STATIC
  help.c
  info.c
  machine.c
  message.c
  bench/batch/calls.c
  bench/batch/members.c
  bench/batch/worker.c
  bench/bench.c
  bench/calls.c
  bench/case_line.c
  bench/case_list.c
  bench/check.c
  bench/definition.c
  bench/gpu/cublas.c
  bench/gpu/device.c
  bench/gpu/rotation.c
  bench/gpu/survey.c
  bench/gpu/tile_worker.c
  bench/gpu/worker.c
  bench/json.c
  bench/matrix.c
  bench/measure.c
  bench/operands.c
  bench/options.c
  bench/peer.c
  bench/placement.c
  bench/problem.c
  bench/process.c
  bench/ranking.c
  bench/result.c
  bench/routines.c
  bench/stopwatch.c
  bench/suites.c
  bench/sweep.c
  bench/table.c
  bench/team.c
  bench/tile/check.c
  bench/tile/formats.c
  bench/tile/geam.c
  bench/tile/operands.c
  bench/tile/problem.c
  bench/tile/python.c
  bench/tile/worker.c
  bench/worker.c
  bench/yardsticks.c)
target_include_directories(tessera_command PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tessera_command PUBLIC tessera_static Threads::Threads m ${CMAKE_DL_LIBS})
# Were our BLAS symbols exported, a peer's calls to its own routines would reach ours.
target_link_options(tessera_command INTERFACE LINKER:--exclude-libs,libtessera.a)
# One caller serves many signatures.
target_compile_options(tessera_command PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)

# The loops that measure the machine, once per vector width.
set(vector_widths 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  list(APPEND vector_widths 32 64)
endif()
foreach(width IN LISTS vector_widths)
  add_library(tessera_loops_${width} OBJECT bench/loops.c)
  target_compile_definitions(tessera_loops_${width} PRIVATE VECTOR_BYTES=${width})
  target_compile_options(tessera_loops_${width} PRIVATE -O2 -ffp-contract=fast)
  target_sources(tessera_command PRIVATE $<TARGET_OBJECTS:tessera_loops_${width}>)
endforeach()

add_executable(tessera_cli main.c)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_link_libraries(tessera_cli PRIVATE tessera_command)
add_subdirectory(run)
