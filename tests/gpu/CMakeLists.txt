# The harness on a real GPU. It needs neither cmocka nor the rest of the tests.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)

include(../harness/sources.cmake)
add_executable(cuda_conformance ../cuda/conformance.c ../cuda/device_target.c ${harness_sources})
target_include_directories(cuda_conformance PRIVATE ..)
target_link_libraries(cuda_conformance PRIVATE tessera m Threads::Threads)
