# The runtime is compiled once, the entrances and the CPU back end once per type, and the kernels
# once per type and instruction set. The entrances are compiled again for 64-bit integers.
set(types s d c z)

# ---- Instruction sets ----

# add_isa(NAME FOLDER [OPTIONS option...] [FAMILIES family...])
# The set has a row in runtime/isa.h, and its header is simd/FOLDER/NAME.h. Every family of kernels
# is compiled for it, unless FAMILIES names some folders of kernel/.
set(isas)
macro(add_isa name folder)
  list(APPEND isas ${name})
  set(${name}_header simd/${folder}/${name}.h)
  cmake_parse_arguments(${name} "" "" "OPTIONS;FAMILIES" ${ARGN})
endmacro()

add_isa(generic portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Unless it is told that the rounding may be directed, gcc moves signs across a separate multiply.
  add_isa(nofma x86 OPTIONS -frounding-math)
  add_isa(avx2 x86 OPTIONS -mavx2 -mfma -mf16c)
  add_isa(avx512 x86 OPTIONS ${avx2_OPTIONS} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_isa(neon arm)
endif()
set(TESSERA_ISAS ${isas} PARENT_SCOPE)

# Beside another set, the generic one only runs on request, so it may as well be small.
if(NOT isas STREQUAL generic)
  set(generic_OPTIONS -DROLLED_UP)
endif()
set(TESSERA_ROLLED_UP "" CACHE STRING
    "A regular expression for the kernels_TYPE_ISA to compile quickly, with their loops rolled up")

# ---- Sources ----

file(GLOB untyped_sources CONFIGURE_DEPENDS api/*.c api/tile/*.c cpu/handle.c runtime/*.c)
file(GLOB entrance_sources CONFIGURE_DEPENDS api/level*/*.c api/lapack/*.c)
file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/backend.c cpu/*/*.c lapack/*.c lapack/*/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS kernel/*/*.c)
# Tiles compute in f32, so these are compiled for the type s alone.
file(GLOB tile_sources CONFIGURE_DEPENDS api/mixed/*.c cpu/tile*/*.c)
file(GLOB tile_kernel_sources CONFIGURE_DEPENDS kernel/tile*/*.c)
list(REMOVE_ITEM cpu_sources ${tile_sources})
list(REMOVE_ITEM kernel_sources ${tile_kernel_sources})
# These have scalar steps, which clang would put in vectors whose spare lanes raise flags.
file(GLOB band_kernel_sources CONFIGURE_DEPENDS kernel/band/*.c)
set_source_files_properties(${band_kernel_sources} PROPERTIES
                            COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.c cuda/tile/*.c)
list(FILTER cuda_sources EXCLUDE REGEX "/cuda/(backend|images)\\.c$")
file(GLOB cuda_typed_sources CONFIGURE_DEPENDS
     cuda/backend.c cuda/factor/*.c cuda/matmul/*.c cuda/matvec/*.c cuda/vector/*.c)

# ---- Object libraries ----

# Skylake decodes a jump slowly if it crosses a 32-byte boundary, which costs short calls 5%.
include(CheckCCompilerFlag)
set(keep_jumps_whole -mbranches-within-32B-boundaries)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(keep_jumps_whole -Wa,${keep_jumps_whole})
endif()
check_c_compiler_flag(${keep_jumps_whole} TESSERA_KEEPS_JUMPS_WHOLE)

# In a kernel whose loops are rolled up, the cases are told apart at run time. clang then does the
# arithmetic of cases that are not taken, which raises flags, and drops additions of zero, which
# matter when rounding down. These options forbid both, but would slow the unrolled kernels.
set(strict_arithmetic -frounding-math -ftrapping-math)
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  check_c_compiler_flag("-Werror -frounding-math -ftrapping-math" TESSERA_HAS_STRICT_ARITHMETIC)
endif()

# The lanes' kernels are plain loops, which gcc must unroll wherever their sizes are constants.
set(peel_constant_loops -fpeel-loops --param=max-completely-peeled-insns=4000
    --param=max-peel-branches=200 --param=max-peel-times=0)
file(GLOB lanes_sources CONFIGURE_DEPENDS kernel/lanes/*.c)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(${lanes_sources} PROPERTIES COMPILE_OPTIONS
                              "${peel_constant_loops}")
endif()

# Makes an object library of the given sources, and adds it to the list `objects`.
set(objects)
function(add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${name} PRIVATE -fvisibility=hidden -fno-math-errno
                         $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  if(TESSERA_KEEPS_JUMPS_WHOLE)
    target_compile_options(${name} PRIVATE ${keep_jumps_whole})
  endif()
  if(TESSERA_SANITIZE)
    target_compile_definitions(${name} PRIVATE ROLLED_UP)
  else() # Contracts are asserted only in debug builds, which include the sanitized ones.
    target_compile_definitions(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:NDEBUG>)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# Makes kernels_TYPE_ISA, unless none of the set's families has that type.
function(add_kernels type isa)
  set(sources ${kernel_sources})
  if(type STREQUAL s)
    list(APPEND sources ${tile_kernel_sources})
  endif()
  if(${isa}_FAMILIES)
    list(JOIN ${isa}_FAMILIES "|" families)
    list(FILTER sources INCLUDE REGEX "/kernel/(${families})/[^/]*$")
  endif()
  if(NOT sources)
    return()
  endif()
  set(name kernels_${type}_${isa})
  add_objects(${name} ${sources})
  target_compile_definitions(${name} PRIVATE TYPE_${type} TYPE_LETTER=${type} ISA=${isa}
                             ISA_HEADER="${${isa}_header}")
  target_compile_options(${name} PRIVATE ${${isa}_OPTIONS})
  if(NOT TESSERA_ROLLED_UP STREQUAL "" AND name MATCHES "${TESSERA_ROLLED_UP}")
    target_compile_definitions(${name} PRIVATE ROLLED_UP)
    set(is_rolled_up TRUE)
  endif()
  if(TESSERA_HAS_STRICT_ARITHMETIC AND (is_rolled_up OR TESSERA_SANITIZE OR isa STREQUAL generic))
    target_compile_options(${name} PRIVATE ${strict_arithmetic})
  endif()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

add_objects(untyped ${untyped_sources})
foreach(type ${types})
  add_objects(typed_${type} ${entrance_sources} api/batch/members.c api/batch/factors.c
              ${cpu_sources})
  target_compile_definitions(typed_${type} PRIVATE TYPE_${type} TYPE_LETTER=${type})
  add_objects(wide_${type} ${entrance_sources})
  target_compile_definitions(wide_${type} PRIVATE TYPE_${type} TYPE_LETTER=${type} WIDE_INTEGERS)
  foreach(name typed_${type} wide_${type})
    # A view is written a member at a time, and a wider load of it would wait for those stores.
    target_compile_options(${name} PRIVATE -fno-tree-slp-vectorize)
  endforeach()
  foreach(isa ${isas})
    add_kernels(${type} ${isa})
  endforeach()
endforeach()
target_sources(typed_s PRIVATE ${tile_sources})

# The tests put the launch code together with other kernels and another driver.
set(TESSERA_CPU_OBJECTS ${objects} PARENT_SCOPE)
set(TESSERA_CUDA_SOURCES ${cuda_sources} PARENT_SCOPE)
set(TESSERA_CUDA_TYPED_SOURCES ${cuda_typed_sources} PARENT_SCOPE)

include(../cmake/cuda_modules.cmake)
set(TESSERA_CUDA_MODULES ${cuda_modules} PARENT_SCOPE)
add_objects(cuda_untyped ${cuda_sources} cuda/images.c)
target_include_directories(cuda_untyped PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
foreach(type ${types})
  add_objects(cuda_typed_${type} ${cuda_typed_sources})
  target_include_directories(cuda_typed_${type} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(cuda_typed_${type} PRIVATE TYPE_${type} TYPE_LETTER=${type})
endforeach()
include(../cmake/fatbins.cmake)

# ---- Libraries ----

add_library(tessera SHARED ${objects})
add_library(tessera_static STATIC ${objects})
set_target_properties(tessera PROPERTIES SOVERSION 0)
set_target_properties(tessera_static PROPERTIES OUTPUT_NAME tessera)
add_library(tessera::tessera ALIAS tessera)
add_library(tessera::tessera_static ALIAS tessera_static)
set(shared_libraries tessera)

# The same library under the system BLAS's name, in a folder that a loader's path can name.
# It alone has api/openblas/, since libtessera may sit beside a real OpenBLAS.
# An enclosing project may have a target of this name.
if(top_level OR TESSERA_TESTS)
  add_objects(openblas_untyped api/openblas/settings.c)
  foreach(type ${types})
    foreach(width typed wide)
      add_objects(openblas_${width}_${type} api/openblas/geadd.c)
      target_compile_definitions(openblas_${width}_${type} PRIVATE
                                 $<TARGET_PROPERTY:${width}_${type},COMPILE_DEFINITIONS>)
    endforeach()
  endforeach()
  add_library(blas SHARED ${objects})
  set_target_properties(blas PROPERTIES SOVERSION 3
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/blas)
  list(APPEND shared_libraries blas)
  set(system_libraries blas)
  include(../cmake/lapack.cmake)
  set(TESSERA_SYSTEM_LIBRARIES ${system_libraries} PARENT_SCOPE)
endif()

foreach(library ${shared_libraries})
  # dlclose must leave the code in place: workers and thread destructors still point into it.
  target_link_options(${library} PRIVATE LINKER:-z,nodelete)
endforeach()
foreach(library ${shared_libraries} tessera_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # Not Threads::Threads, which a project in Fortran alone cannot look for.
  target_link_libraries(${library} PRIVATE pthread m ${CMAKE_DL_LIBS})
endforeach()
