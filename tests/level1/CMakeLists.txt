include(sources.cmake)
add_library(level1_harness OBJECT ${level1_sources})
target_include_directories(level1_harness PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(level1_harness PUBLIC m)
foreach(program arguments conformance digest rotations)
  add_executable(level1_${program} ${program}.c)
  target_link_libraries(level1_${program} PRIVATE level1_harness tessera)
endforeach()

tessera_test(level1_arguments behaviour level1_arguments)
tessera_test(level1_rotations conformance level1_rotations)

# Slow code gets a sample of the cases.
foreach(isa ${isas})
  set(sample)
  if(isa MATCHES "generic|nofma" OR TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(sample --percent=20)
  endif()
  tessera_test(level1_conformance_${isa} conformance level1_conformance ${sample})
  set_property(TEST level1_conformance_${isa} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
endforeach()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(isa ${isas})
  same_bits_test(level1_same_bits_${isa} ${isa} level1 level1_digest)
endforeach()
