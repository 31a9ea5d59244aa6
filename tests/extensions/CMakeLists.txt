include(sources.cmake)
add_library(extension_harness OBJECT ${extension_sources})
target_link_libraries(extension_harness PUBLIC harness)
add_executable(extensions main.c)
target_link_libraries(extensions PRIVATE extension_harness harness tessera)

# Each run both checks its results and hashes them. Slow builds get a sample.
foreach(isa ${isas})
  if(TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
    same_bits_test(extensions_${isa} ${isa} extensions extensions --digest --percent=15
                   --max-work=1000000)
  else()
    same_bits_test(extensions_${isa} ${isa} extensions extensions --digest)
  endif()
  set_property(TEST extensions_${isa} PROPERTY LABELS conformance)
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(extension_resources resources.c)
  target_link_libraries(extension_resources PRIVATE
                        scarcity extension_harness harness tessera_static)
  tessera_test(extension_resources behaviour extension_resources --percent=5)
endif()
