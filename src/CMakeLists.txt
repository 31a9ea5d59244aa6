# The runtime is compiled once, the entrances and the CPU back end once per type, and the kernels
# once per type and instruction set.
set(types s d c z)
set(isas generic)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas nofma avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND isas neon)
endif()
set(avx2_options -mavx2 -mfma)
set(avx512_options ${avx2_options} -mavx512f -mavx512dq -mavx512bw -mavx512vl)

set(untyped_sources
    api/footprint.c api/refuse.c api/xerbla.c
    runtime/cpu_quota.c runtime/handle.c runtime/isa.c runtime/log.c runtime/pool.c
    runtime/settings.c runtime/status.c runtime/thread_state.c)
set(typed_sources
    api/symm.c api/symv.c api/trmv.c
    cpu/backend.c cpu/matmul.c cpu/matmul_part.c cpu/matmul_skinny.c cpu/matmul_twice.c
    cpu/matvec.c cpu/matvec_columns.c cpu/matvec_rows.c)
set(kernel_sources
    kernel/band.c kernel/band_tight.c kernel/block.c kernel/columns.c kernel/diagonals.c
    kernel/dots.c kernel/pack.c kernel/table.c kernel/triangle.c kernel/vector.c)
set(cuda_sources cuda/driver.c cuda/handle.c cuda/memory.c cuda/visit.c cuda/workspace.c)
set(cuda_typed_sources cuda/backend.c cuda/matmul.c cuda/matvec.c)

set(objects)
function(add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${name} PRIVATE -fvisibility=hidden -fno-math-errno
                         $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  if(TESSERA_SANITIZE)
    target_compile_definitions(${name} PRIVATE ROLLED_UP)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

add_objects(untyped ${untyped_sources})
foreach(type ${types})
  add_objects(typed_${type} ${typed_sources})
  target_compile_definitions(typed_${type} PRIVATE TYPE_${type} TYPE_LETTER=${type})
  foreach(isa ${isas})
    set(name kernels_${type}_${isa})
    add_objects(${name} ${kernel_sources})
    target_compile_definitions(${name} PRIVATE TYPE_${type} TYPE_LETTER=${type} ISA=${isa}
                               ISA_HEADER="simd/${isa}.h")
    target_compile_options(${name} PRIVATE ${${isa}_options})
  endforeach()
endforeach()

# The tests put the launch code together with other kernels and another driver.
list(TRANSFORM cuda_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(TRANSFORM cuda_typed_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(TESSERA_CPU_OBJECTS ${objects} PARENT_SCOPE)
set(TESSERA_CUDA_SOURCES ${cuda_sources} PARENT_SCOPE)
set(TESSERA_CUDA_TYPED_SOURCES ${cuda_typed_sources} PARENT_SCOPE)

add_objects(cuda_untyped ${cuda_sources} cuda/images.c)
foreach(type ${types})
  add_objects(cuda_typed_${type} ${cuda_typed_sources})
  target_compile_definitions(cuda_typed_${type} PRIVATE TYPE_${type} TYPE_LETTER=${type})
endforeach()
include(cuda/images.cmake)

add_library(tessera SHARED ${objects})
add_library(tessera_static STATIC ${objects})
set_target_properties(tessera PROPERTIES SOVERSION 0)
set_target_properties(tessera_static PROPERTIES OUTPUT_NAME tessera)
# dlclose must leave the code in place: workers and thread destructors still point into it.
target_link_options(tessera PRIVATE LINKER:-z,nodelete)
foreach(library tessera tessera_static)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
endforeach()
