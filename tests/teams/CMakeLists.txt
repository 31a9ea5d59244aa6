# These programs reach into the library, so they link the static one.
function(teams_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE process tessera_static m)
endfunction()

set(watch_workers LINKER:--wrap=pthread_setname_np,--wrap=sem_post,--wrap=sem_wait)
teams_program(teams_runtime runtime.c)
target_link_options(teams_runtime PRIVATE ${watch_workers})
tessera_test(teams_runtime teams teams_runtime)

set(large_cases sh ${CMAKE_CURRENT_SOURCE_DIR}/large_cases.sh)

# sample_types(TEST TYPES): without TESSERA_ALL_CASES, it takes the large cases of those types alone.
function(sample_types test types)
  if(NOT TESSERA_ALL_CASES)
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT TYPES=${types})
  endif()
endfunction()

if(TESSERA_SANITIZE)
  # The rest would take minutes, and ThreadSanitizer cannot run beside another sanitizer.
  tessera_test(teams_large_results teams ${large_cases} $<TARGET_FILE:conformance> --threads=7)
  sample_types(teams_large_results c)
  return()
endif()

tessera_test(teams_large_results teams ${large_cases} $<TARGET_FILE:conformance> --threads=256)
sample_types(teams_large_results sz)

# Each of these runs a case on one thread and on many. There are digests for fused arithmetic alone.
add_executable(digest_short_of_memory ../digest.c short_of_memory.c)
target_include_directories(digest_short_of_memory PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(digest_short_of_memory PRIVATE harness tessera_static)
target_link_options(digest_short_of_memory PRIVATE LINKER:--wrap=tsri_take)
set(large_digests ${PROJECT_SOURCE_DIR}/tests/digests/fused/large.txt ${large_cases})
foreach(isa ${isas})
  if(isa MATCHES "avx2|neon")
    isa_test(teams_large_bits_${isa} "teams;digests" ${isa}
             ${same_bits} --whole ${large_digests} $<TARGET_FILE:digest> --threads=256)
    isa_test(teams_large_bits_short_of_memory teams ${isa}
             ${same_bits} ${large_digests} $<TARGET_FILE:digest_short_of_memory> --threads=3)
    sample_types(teams_large_bits_short_of_memory sc)
  elseif(NOT isa MATCHES "generic|nofma")
    isa_test(teams_large_bits_${isa} teams ${isa}
             ${same_bits} ${large_digests} $<TARGET_FILE:digest> --threads=61)
    sample_types(teams_large_bits_${isa} d)
  endif()
endforeach()

add_library(recording OBJECT recording.c)
target_include_directories(recording PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_options(recording INTERFACE LINKER:--wrap=tsri_run,--wrap=tsri_run_nested
                    LINKER:--wrap=tsri_recruit,--wrap=tsri_reserve_members)

file(GLOB counting_kernels CONFIGURE_DEPENDS counting_*.c)
teams_program(teams_model model.c ${counting_kernels} replay.c topology.c)
target_compile_definitions(teams_model PRIVATE TYPE_d TYPE_LETTER=d)
target_link_libraries(teams_model PRIVATE recording)
target_link_options(teams_model PRIVATE LINKER:--wrap=open,--wrap=sysconf,--wrap=sched_getcpu)

tessera_test(teams_model_one_l3 teams teams_model 1)
tessera_test(teams_model_eight_l3s teams teams_model 8)
# With every size of team, each takes ten minutes.
set_property(TEST teams_model_one_l3 teams_model_eight_l3s PROPERTY TIMEOUT 3600)

teams_program(teams_reach reach.c)
target_link_libraries(teams_reach PRIVATE recording)
tessera_test(teams_reach teams teams_reach)

# For `make stress`. The linker takes these files in the place of the library's own.
set(runtime arena.c nesting.c pool.c team.c)
list(TRANSFORM runtime PREPEND ${PROJECT_SOURCE_DIR}/src/runtime/)
teams_program(tsan_teams runtime.c ${runtime})
target_compile_options(tsan_teams PRIVATE -fsanitize=thread -g1)
target_link_options(tsan_teams PRIVATE -fsanitize=thread ${watch_workers})
set_target_properties(tsan_teams PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(stress_programs tsan_teams)
