# The harness on a real GPU. It needs neither cmocka nor the rest of the tests.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)

include(../harness/sources.cmake)
include(../level1/sources.cmake)
include(../tile/sources.cmake)
add_library(on_gpu OBJECT ../cuda/device_target.c ../cuda/first_gpu.c ${harness_sources})
target_include_directories(on_gpu PUBLIC ..)
target_link_libraries(on_gpu PUBLIC tessera m Threads::Threads)

add_executable(cuda_conformance ../cuda/conformance.c)
add_executable(cuda_level1_conformance ../cuda/level1_conformance.c ../cuda/level1_cases.c
               ${level1_sources})
add_executable(cuda_tile_conformance ../cuda/tile_conformance.c ${tile_sources})
foreach(program cuda_level1_conformance cuda_conformance cuda_tile_conformance)
  target_link_libraries(${program} PRIVATE on_gpu)
endforeach()
