# Compiles a fatbin for each module, which cuda/images.c embeds. nvcc is used for nothing else.
# Paths start from src/.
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

# Hopper gets code of its own. The PTX for sm_80 serves newer GPUs.
# Every fused multiply-add is written out, as on the CPU.
set(nvcc_options -fatbin -O3 -fmad=false -gencode=arch=compute_80,code=[sm_80,compute_80]
    -gencode=arch=compute_90a,code=sm_90a
    -Xfatbin=-compress-all -Xptxas=-warn-spills,-warn-lmem-usage)
# Some kernels' arguments include the host's scalars, which take the parts of a real as GNU C allows.
set(parts_of_a_real 1443)
list(APPEND nvcc_options -diag-suppress=${parts_of_a_real})
if(TESSERA_WERROR)
  list(APPEND nvcc_options -Werror=all-warnings)
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS core/*.h cuda/*.cuh cuda/*arguments.h tile/*.h)
set(images)
foreach(module ${cuda_modules})
  describe_module(${module})
  set(image ${CMAKE_CURRENT_BINARY_DIR}/${module}.fatbin)
  # Before CMake 3.20, a module depends on every header, and not only on those that nvcc names.
  set(dependencies ${headers} cuda/blocks.h ../include/tessera/tile.h)
  if(POLICY CMP0116)
    cmake_policy(SET CMP0116 NEW)
    set(dependencies DEPFILE ${image}.d)
  endif()
  add_custom_command(OUTPUT ${image}
    COMMAND ${TESSERA_NVCC} ${nvcc_options} -DTYPE_${module_type} -I${CMAKE_CURRENT_SOURCE_DIR}
            -I${PROJECT_SOURCE_DIR}/include -MD -MF ${image}.d ${module_source} -o ${image}
    DEPENDS ${module_source} ${dependencies}
    VERBATIM)
  list(APPEND images ${image})
endforeach()
add_custom_target(cuda_images DEPENDS ${images})
add_dependencies(cuda_untyped cuda_images)
set_source_files_properties(cuda/images.c PROPERTIES OBJECT_DEPENDS "${images}"
  COMPILE_DEFINITIONS "IMAGE_DIRECTORY=\"${CMAKE_CURRENT_BINARY_DIR}\";OLDEST_DRIVER=${oldest_driver}")
