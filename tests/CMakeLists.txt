# Test programs stay beside their folders, so that bin/ and lib/ hold only what a user needs.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
unset(CMAKE_ARCHIVE_OUTPUT_DIRECTORY)

set(isas ${TESSERA_ISAS})
include(samples.cmake)

# tessera_test(NAME LABEL COMMAND...): exit status 77 means skipped.
function(tessera_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${label}" SKIP_RETURN_CODE 77 TIMEOUT 900)
  if(TESSERA_ALL_CASES) # for the tests that choose their own samples
    set_property(TEST ${name} PROPERTY ENVIRONMENT TESSERA_ALL_CASES=1)
  endif()
endfunction()

function(skipped_test name label reason)
  tessera_test(${name} ${label} sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# isa_test(NAME LABEL ISA COMMAND...): on the kernels of that instruction set.
function(isa_test name label isa)
  tessera_test(${name} "${label}" ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
endfunction()

include(same_bits.cmake)

foreach(program batch_invariant conformance digest other_half)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE harness tessera)
endforeach()

foreach(isa ${isas})
  sample_of(sample matrices ${isa})
  foreach(suite dense band product solve update)
    isa_test(conformance_${isa}_${suite} conformance ${isa} conformance --suite=${suite} ${sample})
  endforeach()
  sample_of(sample other_half ${isa})
  foreach(suite half matrix)
    isa_test(other_half_${isa}_${suite} conformance ${isa}
             other_half --suite=update_${suite} ${sample})
  endforeach()
endforeach()
same_bits_tests(same_bits same_bits matrices digest)

add_subdirectory(batched)
add_subdirectory(extensions)
add_subdirectory(factors)
add_subdirectory(lapack)
add_subdirectory(level1)
add_subdirectory(tile)
add_subdirectory(mixed)

# The rest needs the target machine's own packages.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

tessera_test(batch_invariant same_bits batch_invariant)

add_subdirectory(behaviour)
add_subdirectory(cli)
add_subdirectory(cuda)
add_subdirectory(install)
add_subdirectory(interface)
add_subdirectory(python)
add_subdirectory(run)
add_subdirectory(stress)
add_subdirectory(teams)
if(TESSERA_SANITIZE)
  skipped_test(outside netlib "a sanitized library cannot be preloaded")
else()
  add_subdirectory(outside)
endif()
