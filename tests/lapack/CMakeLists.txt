add_executable(lapack_cases main.c)
target_link_libraries(lapack_cases PRIVATE lapack_harness harness tessera)

# Each run both checks its results and hashes them, as that of the extensions does.
set(labels conformance same_bits)
if(TESSERA_SANITIZE)
  set(labels conformance)
endif()
same_bits_tests(lapack_cases "${labels}" lapack lapack_cases --digest)

foreach(name columns singular)
  add_executable(lapack_${name} ${name}.c)
  target_link_libraries(lapack_${name} PRIVATE harness tessera)
  tessera_test(lapack_${name} behaviour lapack_${name})
endforeach()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(lapack_conduct conduct.c)
target_link_libraries(lapack_conduct PRIVATE lapack_harness harness tessera_static)
target_include_directories(lapack_conduct PRIVATE ${PROJECT_SOURCE_DIR}/src)
tessera_test(lapack_conduct behaviour lapack_conduct)

add_executable(lapack_resources resources.c)
target_link_libraries(lapack_resources PRIVATE scarcity lapack_harness harness tessera_static)
tessera_test(lapack_resources_scratch behaviour lapack_resources scratch)
sample_of(sample lapack_offsets)
tessera_test(lapack_resources_far behaviour lapack_resources far ${sample})

set(vector_isas ${isas})
list(FILTER vector_isas EXCLUDE REGEX "generic|nofma")
sample_of(sample lapack_shortages)
foreach(isa ${vector_isas})
  foreach(way stack scarce)
    same_bits_command(command ${isa} lapack lapack_resources ${way} --digest ${sample})
    isa_test(lapack_resources_${way}_${isa} behaviour ${isa} ${same_bits} ${command})
  endforeach()
endforeach()

# What follows would take too long in any build but the optimised one, or on the other kernels.
if(NOT recording_isas)
  return()
endif()

# The deepest calls are among these, so they run on a small stack.
foreach(isa ${vector_isas})
  same_bits_command(command ${isa} lapack_huge
                    lapack_resources stack --digest --suite=huge --percent=25)
  if(isa IN_LIST recording_isas)
    isa_test(lapack_huge_${isa} "conformance;digests" ${isa} ${same_bits} --whole ${command})
  else()
    isa_test(lapack_huge_${isa} conformance ${isa} ${same_bits} ${command})
  endif()
endforeach()
if(TESSERA_ALL_CASES)
  tessera_test(lapack_all_cases conformance lapack_cases)
endif()

# widest_test(NAME FIELD...): a case past the suites' sizes, where a routine has its widest panels.
function(widest_test name)
  tessera_test(lapack_widest_${name} conformance lapack_cases --case ${ARGN} threads=3)
endfunction()
widest_test(lu routine=getrf type=s m=2100 n=2110)
widest_test(cholesky routine=potrf type=s n=2600)
widest_test(indefinite routine=sytrf type=s n=2450)
widest_test(qr routine=geqrf type=s m=700 n=3500)
widest_test(reflections routine=ormlq type=c side=R m=3100 n=420 k=400)
widest_test(tall_qr routine=geqrf type=d m=70001 n=9)
