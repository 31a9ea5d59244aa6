# The programs of `make gpu-check`, for a real GPU. They need neither cmocka nor the other tests.
# rehearsal/ builds the same sources for the stand-in driver.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
include_directories(.. ${PROJECT_SOURCE_DIR}/include)
link_libraries(tessera m Threads::Threads)

foreach(folder batched extensions harness level1 tile)
  include(../${folder}/sources.cmake)
endforeach()
add_library(on_gpu OBJECT first_gpu.c open_gpu.c pool.c ../cuda/device_target.c ${harness_sources})
target_link_options(on_gpu INTERFACE LINKER:--wrap=tsr_malloc,--wrap=tsr_free)

add_custom_target(gpu_tests)
function(gpu_test name)
  add_executable(cuda_${name} ${name}.c ${ARGN})
  target_link_libraries(cuda_${name} PRIVATE on_gpu)
  add_dependencies(gpu_tests cuda_${name})
endfunction()
gpu_test(conformance)
gpu_test(batch_conformance ${batched_sources})
gpu_test(extension_conformance ${extension_sources})
gpu_test(level1_conformance ../cuda/level1_cases.c ${level1_sources})
gpu_test(tile_conformance ${tile_sources})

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
add_library(beside_runtime OBJECT gate.c open_gpu.c verdicts.c)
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
runtime_test(streams streams.c gpu_work beside_runtime gpu_routines gpu_operands)
runtime_test(graphs graphs.c gpu_work beside_runtime gpu_routines gpu_operands)
runtime_test(cublas_streams cublas_streams.c beside_runtime)
runtime_test(cublas_routines ../compat/cublas_routines.c gpu_routines gpu_operands)
runtime_test(cublas_example ${PROJECT_SOURCE_DIR}/examples/from_cublas.c)
target_compile_definitions(gpu_cublas_example PRIVATE WITH_TESSERA)
