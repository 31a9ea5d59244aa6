# Compiles one fatbin for each type, which images.c embeds. nvcc is used for nothing else.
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

# The PTX serves newer GPUs. Every fused multiply-add is written out, as on the CPU.
set(nvcc_options -fatbin -O3 -fmad=false
    -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90
    -gencode=arch=compute_80,code=compute_80 -Xptxas=-warn-spills,-warn-lmem-usage)
if(TESSERA_WERROR)
  list(APPEND nvcc_options -Werror=all-warnings)
endif()

file(GLOB kernel_files CONFIGURE_DEPENDS cuda/kernels/*.cuh)
set(images)
foreach(type ${types})
  set(image ${CMAKE_CURRENT_BINARY_DIR}/${type}.fatbin)
  add_custom_command(OUTPUT ${image}
    COMMAND ${TESSERA_NVCC} ${nvcc_options} -DTYPE_${type} -I. cuda/kernels.cu -o ${image}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS cuda/kernels.cu cuda/arguments.h cuda/threads.h core/type.h ${kernel_files}
    VERBATIM)
  list(APPEND images ${image})
endforeach()
add_custom_target(cuda_images DEPENDS ${images})
add_dependencies(cuda_untyped cuda_images)
set_source_files_properties(cuda/images.c PROPERTIES OBJECT_DEPENDS "${images}"
  COMPILE_DEFINITIONS "IMAGE_DIRECTORY=\"${CMAKE_CURRENT_BINARY_DIR}\";OLDEST_DRIVER=${oldest_driver}")
