# The programs of `make gpu-check`, for a real GPU. They need neither cmocka nor the other tests.
# rehearsal/ builds the same sources for the stand-in driver.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
include_directories(.. ${PROJECT_SOURCE_DIR}/include)
link_libraries(tessera m Threads::Threads)

add_custom_target(gpu_tests)
# gpu_test(NAME LIBRARY...)
function(gpu_test name)
  add_executable(cuda_${name} ${name}.c)
  target_link_libraries(cuda_${name} PRIVATE real_gpu open_gpu ${ARGN} harness)
  add_dependencies(gpu_tests cuda_${name})
endfunction()
gpu_test(conformance)
gpu_test(batch_conformance batched_harness)
gpu_test(extension_conformance extension_harness)
include(../factors/harness.cmake)
add_factor_harness(gpu_factor_harness)
gpu_test(factor_conformance gpu_factor_harness)
gpu_test(level1_conformance level1_harness)
gpu_test(tile_conformance tile_harness)

# The others use the CUDA runtime, as a user's program does. CMake's FindCUDAToolkit does not accept
# a toolkit that is made of NVIDIA's wheels, so the runtime is looked for around nvcc.
get_filename_component(nvcc "${TESSERA_NVCC}" REALPATH)
get_filename_component(toolkit "${nvcc}/../.." ABSOLUTE)
set(toolkit_folders ${toolkit} ${toolkit}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
find_path(TESSERA_CUDART_HEADERS cuda_runtime_api.h HINTS ${toolkit_folders} PATH_SUFFIXES include)
find_library(TESSERA_CUDART cudart_static HINTS ${toolkit_folders} PATH_SUFFIXES lib64 lib)
if(NOT TESSERA_CUDART_HEADERS OR NOT TESSERA_CUDART)
  add_custom_target(gpu_runtime_tests
    COMMAND ${CMAKE_COMMAND} -E echo "error: there is no libcudart_static.a with headers in ${toolkit}"
    COMMAND false VERBATIM)
  return()
endif()
include_directories(SYSTEM ${TESSERA_CUDART_HEADERS})
link_libraries(${TESSERA_CUDART} rt ${CMAKE_DL_LIBS})

include(../compat/routines.cmake)
add_routine_table(gpu_routines)
add_library(beside_runtime OBJECT gate.c verdicts.c)
add_library(gpu_operands OBJECT ../compat/operands.c)
add_library(gpu_work OBJECT two_streams.c work.c)

add_custom_target(gpu_runtime_tests)
# runtime_test(NAME SOURCE LIBRARY...). tests/cuda has taken the names of some of the targets.
function(runtime_test name source)
  add_executable(gpu_${name} ${source})
  set_target_properties(gpu_${name} PROPERTIES OUTPUT_NAME cuda_${name})
  target_link_libraries(gpu_${name} PRIVATE ${ARGN})
  add_dependencies(gpu_runtime_tests gpu_${name})
endfunction()
runtime_test(streams streams.c gpu_work beside_runtime open_gpu gpu_routines gpu_operands)
runtime_test(graphs graphs.c gpu_work beside_runtime open_gpu gpu_routines gpu_operands)
runtime_test(cublas_streams cublas_streams.c beside_runtime open_gpu)
runtime_test(cublas_routines ../compat/cublas_routines.c gpu_routines gpu_operands)
runtime_test(cublas_example ${PROJECT_SOURCE_DIR}/examples/from_cublas.c)
target_compile_definitions(gpu_cublas_example PRIVATE WITH_TESSERA)
