# Test programs stay beside their folders, so that bin/ and lib/ hold only what a user needs.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
unset(CMAKE_ARCHIVE_OUTPUT_DIRECTORY)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(isas generic nofma avx2 avx512)
else()
  set(isas generic neon)
endif()

# tessera_test(NAME LABEL COMMAND...): exit status 77 means skipped.
function(tessera_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${label}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

function(skipped_test name label reason)
  tessera_test(${name} ${label} sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# same_bits_test(NAME ISA DIGESTS PROGRAM ARGUMENT...): the program's results on that instruction
# set must be among those in digests/. nofma has bits of its own.
function(same_bits_test name isa digests program)
  set(arithmetic fused)
  if(isa STREQUAL nofma)
    set(arithmetic nofma)
  endif()
  tessera_test(${name} same_bits sh ${PROJECT_SOURCE_DIR}/tests/same_bits.sh
               ${PROJECT_SOURCE_DIR}/tests/digests/${arithmetic}/${digests}.txt
               $<TARGET_FILE:${program}> ${ARGN})
  set_property(TEST ${name} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
endfunction()

include(harness/sources.cmake)
add_library(harness OBJECT ${harness_sources})
target_include_directories(harness PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(harness PUBLIC m Threads::Threads)
foreach(program batch_invariant conformance digest other_half)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE harness tessera)
endforeach()

# Slow code gets a sample of the cases, without the largest.
set(sample --percent=25 --max-work=20000000)
if(TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
  set(sample --percent=8 --max-work=5000000)
endif()
foreach(isa ${isas})
  set(selection)
  if(isa MATCHES "generic|nofma" OR TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(selection ${sample})
  endif()
  foreach(family dense band product solve update)
    tessera_test(conformance_${isa}_${family} conformance conformance --suite=${family} ${selection})
    set_property(TEST conformance_${isa}_${family} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
  endforeach()
  foreach(family half matrix)
    tessera_test(other_half_${isa}_${family} conformance other_half --suite=update_${family})
    set_property(TEST other_half_${isa}_${family} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
  endforeach()
endforeach()

add_subdirectory(batched)
add_subdirectory(extensions)
add_subdirectory(level1)
add_subdirectory(tile)
add_subdirectory(mixed)

# The rest needs the target machine's own packages.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(isa ${isas})
  same_bits_test(same_bits_${isa} ${isa} matrices digest)
endforeach()
tessera_test(batch_invariant same_bits batch_invariant)

add_subdirectory(behaviour)
add_subdirectory(cli)
add_subdirectory(cuda)
add_subdirectory(install)
add_subdirectory(interface)
add_subdirectory(python)
add_subdirectory(run)
add_subdirectory(stress)
if(TESSERA_SANITIZE)
  skipped_test(outside netlib "a sanitized library cannot be preloaded")
else()
  add_subdirectory(outside)
endif()
