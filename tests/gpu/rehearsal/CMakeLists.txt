# `make gpu-check` without a GPU: its script, with its programs on the stand-in driver. tests/cuda
# adds this, and has built some of those programs.
add_library(emulated_checks OBJECT ../gate.c ../verdicts.c)
add_library(emulated_work OBJECT ../two_streams.c ../work.c)
foreach(target emulated_checks emulated_work)
  target_link_libraries(${target} PRIVATE small_runtime)
endforeach()
foreach(name streams graphs)
  emulated_program(emulated_${name} ../${name}.c open_gpu emulated_checks emulated_work
                   compat_routines compat_operands small_runtime)
endforeach()
emulated_program(emulated_cublas_streams ../cublas_streams.c open_gpu emulated_checks small_runtime)

if(NOT TARGET tessera_cli)
  return()
endif()
add_subdirectory(../../cli/mock ${PROJECT_BINARY_DIR}/tests/cli/mock)

set(environment BUILD=${PROJECT_BINARY_DIR} ROOT=${PROJECT_SOURCE_DIR} CC=${CMAKE_C_COMPILER})
# As for tests/python/test_cuda.py, the library on the stand-in is preloaded after gcc's ASan.
if(TARGET python_package AND CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT TESSERA_SANITIZE)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment PYTHON=${Python_EXECUTABLE}
       PRELOAD=${asan}:$<TARGET_FILE:emulated_library>)
endif()
foreach(topic passing failing stopping skipping building tensors shards)
  tessera_test(gpu_check_${topic} "gpu_check;cuda" sh ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
  set_property(TEST gpu_check_${topic} PROPERTY ENVIRONMENT ${environment})
endforeach()
