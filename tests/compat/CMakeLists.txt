# cuBLAS's interface and the table of docs/api.md, on the stand-in driver. tests/cuda adds this.
set(root ${PROJECT_SOURCE_DIR})
foreach(header cuComplex cuda_bf16 cuda_fp16 library_types)
  configure_file(runtime/empty.h runtime/${header}.h COPYONLY)
endforeach()
add_library(small_runtime OBJECT runtime/runtime.c)
target_include_directories(small_runtime PUBLIC . runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime)

include(routines.cmake)
add_routine_table(compat_routines)
add_library(compat_operands OBJECT operands.c)
foreach(target compat_routines compat_operands)
  target_link_libraries(${target} PRIVATE small_runtime)
endforeach()

emulated_program(cublas_routines cublas_routines.c compat_routines compat_operands small_runtime)
tessera_test(cublas_routines "compat;cuda" cublas_routines)
emulated_program(cublas_conduct cublas_conduct.c small_runtime fixture)
target_compile_options(cublas_conduct PRIVATE -O0)
tessera_test(cublas_conduct "compat;cuda" cublas_conduct)

emulated_program(cublas_example ${root}/examples/from_cublas.c small_runtime)
target_compile_definitions(cublas_example PRIVATE WITH_TESSERA)
target_compile_options(cublas_example PRIVATE -std=c11 -Wpedantic -O0)
tessera_test(cublas_example "compat;cuda" cublas_example)
set_property(TEST cublas_example PROPERTY PASS_REGULAR_EXPRESSION "^row 2 = 2 -6, largest at 5\n$")
emulated_program(cublas_without_toolkit without_toolkit.c)
target_compile_options(cublas_without_toolkit PRIVATE -std=c99 -Wpedantic -O0)
tessera_test(cublas_without_toolkit "compat;cuda" cublas_without_toolkit)

emulated_program(served served.c compat_routines compat_operands small_runtime)
tessera_test(api_table "compat;cuda;interface" sh ${CMAKE_CURRENT_SOURCE_DIR}/api_table.sh
             ${root}/docs/api.md $<TARGET_FILE:served> $<TARGET_FILE:tessera> ${root}/include)
