# Compiles one fatbin for each type and one for tiles, which images.c embeds. nvcc is used for
# nothing else.
if(NOT TESSERA_CUDA)
  return()
endif()
find_program(TESSERA_NVCC nvcc PATHS /usr/local/cuda/bin)
if(TESSERA_NVCC)
  execute_process(COMMAND ${TESSERA_NVCC} --version OUTPUT_VARIABLE nvcc_version)
endif()
if(NOT nvcc_version MATCHES "release (1[2-9]|[2-9][0-9])\\.")
  if(NOT TESSERA_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "TESSERA_CUDA is on, but there is no nvcc 12 or later. Name it in TESSERA_NVCC.")
  endif()
  message(STATUS "There is no nvcc 12 or later, so the library will have no GPU kernels")
  return()
endif()
math(EXPR oldest_driver "${CMAKE_MATCH_1} * 1000")

# One PTX is assembled for both, and serves newer GPUs.
# Every fused multiply-add is written out, as on the CPU.
set(nvcc_options -fatbin -O3 -fmad=false -arch=compute_80 -code=sm_80,sm_90,compute_80
    -Xptxas=-warn-spills,-warn-lmem-usage)
if(TESSERA_WERROR)
  list(APPEND nvcc_options -Werror=all-warnings)
endif()

set(images)
# add_image(NAME SOURCE OPTION DEPENDENCY...)
function(add_image name source option)
  set(image ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
  add_custom_command(OUTPUT ${image}
    COMMAND ${TESSERA_NVCC} ${nvcc_options} ${option} -I. ${source} -o ${image}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${source} cuda/threads.h cuda/kernels/basics.cuh ${ARGN}
    VERBATIM)
  set(images ${images} ${image} PARENT_SCOPE)
endfunction()

file(GLOB tile_files CONFIGURE_DEPENDS cuda/kernels/tile/*.cuh cuda/kernels/tally.cuh cuda/tally.h
     tile/*.h)
add_image(tile cuda/tile_kernels.cu -I${PROJECT_SOURCE_DIR}/include
          cuda/tile_arguments.h ${PROJECT_SOURCE_DIR}/include/tessera/tile.h ${tile_files})
file(GLOB kernel_files CONFIGURE_DEPENDS cuda/kernels/*.cuh)
file(GLOB core_files CONFIGURE_DEPENDS core/*.h cuda/*arguments.h cuda/tally.h)
foreach(type ${types})
  add_image(${type} cuda/kernels.cu -DTYPE_${type} ${core_files} ${kernel_files})
endforeach()
add_custom_target(cuda_images DEPENDS ${images})
add_dependencies(cuda_untyped cuda_images)
set_source_files_properties(cuda/images.c PROPERTIES OBJECT_DEPENDS "${images}"
  COMPILE_DEFINITIONS "IMAGE_DIRECTORY=\"${CMAKE_CURRENT_BINARY_DIR}\";OLDEST_DRIVER=${oldest_driver}")
