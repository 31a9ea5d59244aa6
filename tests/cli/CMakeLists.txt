if(NOT TARGET tessera_cli)
  return()
endif()

add_library(faulty_peer MODULE faulty_peer.c peer_products.c)
add_library(faulty_lapack MODULE faulty_lapack.c)
target_link_libraries(faulty_lapack PRIVATE tessera)
set_target_properties(faulty_peer faulty_lapack PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The command, linked so that some of Tessera's results are spoilt on their way out.
add_executable(faulty_tessera ${PROJECT_SOURCE_DIR}/cli/main.c faulty_tessera.c faulty_tiles.c)
target_link_libraries(faulty_tessera PRIVATE tessera_command)
target_link_options(faulty_tessera PRIVATE
  LINKER:--wrap=dtrmv_,--wrap=zhemm_,--wrap=ssymv_,--wrap=tsr_stbmv_dia,--wrap=tsr_dgemm_strided_batched
  LINKER:--wrap=tsr_tile_insert,--wrap=tsr_tile_copy,--wrap=tsr_tile_matmul
  LINKER:--wrap=tsr_tile_quantize,--wrap=tsr_tile_dequantize,--wrap=tsr_zgeam
  LINKER:--wrap=dpotrf_,--wrap=tsr_dgetrf_strided_batched)
set_target_properties(faulty_tessera PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(environment
  MOCK_GPU=${CMAKE_CURRENT_BINARY_DIR}/mock
  TESSERA=$<TARGET_FILE:tessera_cli>
  FAULTY_TESSERA=$<TARGET_FILE:faulty_tessera>
  CC=${CMAKE_C_COMPILER}
  REFERENCE_BLAS=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas/libblas.so.3
  REFERENCE_LAPACK=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack/liblapack.so.3
  INCLUDE=${PROJECT_SOURCE_DIR}/include
  SCRIPTS=${PROJECT_SOURCE_DIR}/scripts
  PYTHON_VENV=${PROJECT_BINARY_DIR}/venv
  GOOD_PEER=$<TARGET_FILE:tessera>
  FAULTY_LAPACK=$<TARGET_FILE:faulty_lapack>
  FAULTY_PEER=$<TARGET_FILE:faulty_peer>)

function(cli_test topic script)
  tessera_test(cli_${topic} cli env ${environment} sh ${script})
endfunction()

foreach(topic usage case_lists placement sweep routines results faults json processes batches tiles
              python lapack lapack_batches)
  cli_test(${topic} ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
endforeach()
# mock/ is built later, with the stand-in driver, and not everywhere.
foreach(topic gpu gpu_faults gpu_tiles)
  cli_test(${topic} ${CMAKE_CURRENT_SOURCE_DIR}/$<IF:$<TARGET_EXISTS:mock_tessera>,${topic},mock/absent>.sh)
endforeach()
# Either may install ml_dtypes, so they must not run at once.
set_tests_properties(cli_python PROPERTIES DEPENDS tile_ml_dtypes)
