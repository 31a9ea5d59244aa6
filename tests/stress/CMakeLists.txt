# The programs of `make stress`, which run.sh runs. The first two are also ordinary tests, so that
# they meet ASan and UBSan. Only the target stress_programs builds the others.
set(programs random_calls random_tiles)
foreach(program ${programs})
  add_executable(${program} ${program}.c guarded_rooms.c)
  target_link_libraries(${program} PRIVATE samples tessera)
  tessera_test(${program} behaviour ${program} --calls=20000)
endforeach()
if(TESSERA_SANITIZE)
  return()
endif()

unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY)
include(thread_sanitizer.cmake)

# stress_program(NAME SOURCE LIBRARY...)
function(stress_program name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set(programs ${programs} ${name} PARENT_SCOPE)
endfunction()

stress_program(long_operands "long_operands.c;long_vector.c" samples tessera)
stress_program(shortages shortages.c scarcity batched_harness extension_harness lapack_harness
               tile_harness samples tessera_static)
stress_program(crowd crowd.c samples tessera)

stress_program(tsan_crowd crowd.c samples tessera_tsan)
stress_program(tsan_reloading reloading.c process ${CMAKE_DL_LIBS})
foreach(program tsan_crowd tsan_reloading)
  target_compile_options(${program} PRIVATE -fsanitize=thread -g1)
  target_link_options(${program} PRIVATE -fsanitize=thread)
endforeach()
target_compile_definitions(tsan_crowd PRIVATE THREAD_SANITIZER)
# These have one caller, and show races between the tasks of a call.
stress_program(tsan_conformance ../conformance.c harness tessera_tsan)
stress_program(tsan_level1 ../level1/conformance.c level1_harness harness tessera_tsan)
stress_program(tsan_batches ../batched/main.c batched_harness harness tessera_tsan)
stress_program(tsan_extensions ../extensions/main.c extension_harness harness tessera_tsan)
stress_program(tsan_lapack ../lapack/main.c lapack_harness harness tessera_tsan)
stress_program(tsan_tiles ../tile/main.c tile_harness harness tessera_tsan)

add_library(other_machine MODULE EXCLUDE_FROM_ALL other_machine.c)
target_compile_options(other_machine PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(other_machine PRIVATE ${CMAKE_DL_LIBS})

# fuzzers.sh compiles these with clang. They are here for the linter.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL fuzz_case_lists.c fuzz_cgroups.c fuzz_settings.c)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_targets PRIVATE tessera_command)

# Their sources are linted elsewhere.
foreach(program conformance level1 batches extensions lapack tiles)
  set_target_properties(tsan_${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

add_custom_target(stress_programs)
add_dependencies(stress_programs ${programs} other_machine tessera_cli conformance digest
                 level1_conformance level1_digest batches extensions lapack_cases tiles)
