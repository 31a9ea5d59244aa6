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
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

function(skipped_test name label reason)
  tessera_test(${name} ${label} sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

include(harness/sources.cmake)
add_library(harness OBJECT ${harness_sources})
target_include_directories(harness PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(harness PUBLIC m Threads::Threads)
foreach(program batch_invariant conformance digest)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE harness tessera)
endforeach()

# Slow code gets a sample of the cases, without the largest.
set(sample --percent=30 --max-work=40000000)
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
endforeach()

# The rest needs the target machine's own packages.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The generic kernels' results are recorded, and the others must repeat them. nofma's bits differ,
# so they are only compared among themselves.
set(same_bits sh ${CMAKE_CURRENT_SOURCE_DIR}/same_bits.sh)
foreach(isa ${isas})
  if(isa MATCHES "generic|nofma")
    tessera_test(same_bits_${isa} same_bits ${same_bits} --record ${isa}.digest $<TARGET_FILE:digest>)
  else()
    tessera_test(same_bits_${isa} same_bits ${same_bits} generic.digest $<TARGET_FILE:digest>)
    set_property(TEST same_bits_${isa} PROPERTY FIXTURES_REQUIRED generic_digest)
  endif()
  set_property(TEST same_bits_${isa} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
endforeach()
set_property(TEST same_bits_generic PROPERTY FIXTURES_SETUP generic_digest)
tessera_test(batch_invariant same_bits batch_invariant)

add_subdirectory(behaviour)
add_subdirectory(cli)
add_subdirectory(cuda)
add_subdirectory(interface)
if(TESSERA_SANITIZE)
  skipped_test(outside netlib "a sanitized library cannot be preloaded")
else()
  add_subdirectory(outside)
endif()
