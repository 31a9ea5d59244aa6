include(sources.cmake)
add_library(extension_harness OBJECT ${extension_sources})
target_link_libraries(extension_harness PUBLIC harness)
add_executable(extensions main.c)
target_link_libraries(extensions PRIVATE extension_harness harness tessera)

# Each run both checks its results and hashes them. generic's are recorded, and the others but nofma
# must repeat them. Slow builds get a sample.
set(same_bits sh ${PROJECT_SOURCE_DIR}/tests/same_bits.sh)
foreach(isa ${isas})
  set(name extensions_${isa})
  if(TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
    tessera_test(${name} conformance extensions --percent=15 --max-work=1000000)
  elseif(isa MATCHES "generic|nofma")
    tessera_test(${name} "conformance;same_bits"
                 ${same_bits} --record ${isa}.digest $<TARGET_FILE:extensions> --digest)
  else()
    tessera_test(${name} "conformance;same_bits"
                 ${same_bits} generic.digest $<TARGET_FILE:extensions> --digest)
    set_property(TEST ${name} PROPERTY FIXTURES_REQUIRED extensions_generic_digest)
  endif()
  set_property(TEST ${name} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
endforeach()
set_property(TEST extensions_generic PROPERTY FIXTURES_SETUP extensions_generic_digest)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(extension_resources resources.c)
  target_link_libraries(extension_resources PRIVATE
                        scarcity extension_harness harness tessera_static)
  tessera_test(extension_resources behaviour extension_resources --percent=5)
endif()
