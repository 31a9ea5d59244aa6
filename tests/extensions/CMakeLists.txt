add_executable(extensions main.c)
target_link_libraries(extensions PRIVATE extension_harness harness tessera)

# Each run both checks its results and hashes them. A sanitized build is for the first of those, and
# must not lose it where the label same_bits is left out.
set(labels conformance same_bits)
if(TESSERA_SANITIZE)
  set(labels conformance)
endif()
same_bits_tests(extensions "${labels}" extensions extensions --digest)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(extension_resources resources.c)
  target_link_libraries(extension_resources PRIVATE
                        scarcity extension_harness harness tessera_static)
  sample_of(sample extension_shortages)
  tessera_test(extension_resources behaviour extension_resources ${sample})
endif()
