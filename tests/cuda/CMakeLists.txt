# The CUDA back end without a GPU: its launch code and kernels, sanitized, on a stand-in driver.
unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY)
set(here ${CMAKE_CURRENT_BINARY_DIR})
set(src ${PROJECT_SOURCE_DIR}/src)

# unavailable_test(NAME PROGRAM DIRECTORY STATUS MESSAGE...): the loader looks in DIRECTORY first,
# so that a real driver does not matter.
function(unavailable_test name program directory)
  tessera_test(cuda_${name} cuda ${program} ${ARGN})
  set_property(TEST cuda_${name} PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${here}/${directory})
endfunction()
file(WRITE ${here}/broken/libcuda.so.1 "")
set(no_driver "no driver" "tsr_create_cuda: cannot load NVIDIA's driver: ")
set(no_kernels "built without CUDA" "tsr_create_cuda: this library has no GPU kernels")

add_executable(unavailable_shipped unavailable.c)
target_link_libraries(unavailable_shipped PRIVATE tessera)
unavailable_test(shipped_without_driver unavailable_shipped broken ${no_driver} ${no_kernels})

include(CheckCSourceRuns)
set(sanitizers -fsanitize=address,undefined)
set(CMAKE_REQUIRED_FLAGS ${sanitizers})
check_c_source_runs("#include <sanitizer/asan_interface.h>
                     int main(void) { return 0; }" SANITIZERS_WORK)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
  skipped_test(cuda_emulated cuda "the stand-in driver has no fibers for this processor")
  return()
elseif(TESSERA_SANITIZE MATCHES "thread|memory")
  skipped_test(cuda_emulated cuda "AddressSanitizer does not mix with the sanitizer of this build")
  return()
elseif(NOT SANITIZERS_WORK)
  skipped_test(cuda_emulated cuda "this compiler lacks AddressSanitizer or UBSan")
  return()
endif()

add_compile_options(${sanitizers} -fno-sanitize-recover=all -g1)
# An old-style run path wins over LD_LIBRARY_PATH, where there may be a real driver.
add_link_options(${sanitizers} LINKER:--disable-new-dtags)
include_directories(.. ${src} ${PROJECT_BINARY_DIR}/src ${PROJECT_SOURCE_DIR}/include)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_library(stand_in SHARED ${driver_sources})
target_link_libraries(stand_in PRIVATE ${CMAKE_DL_LIBS} m)
# Switching threads is most of the time that a test takes.
set_source_files_properties(driver/block.c driver/fiber.c driver/groups.c driver/shuffles.c
                            driver/tensor_cores.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
add_library(hollow_driver SHARED hollow_driver.c)
set_target_properties(stand_in hollow_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY stand_in)
set_target_properties(hollow_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY hollow)

# What these checks find in a kernel, AddressSanitizer or a crash finds too.
set(faster_modules -fno-sanitize=null,object-size,pointer-overflow)
# Without this, each multiply-add is a call.
set(CMAKE_REQUIRED_FLAGS -mfma)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"fma\"); }" HAS_X86_FMA)
if(HAS_X86_FMA)
  list(APPEND faster_modules -mfma)
endif()

# kernel_module(NAME SOURCE): a .cu file, compiled as C into what the stand-in driver loads.
function(kernel_module name source)
  add_library(${name} MODULE ${source})
  set_source_files_properties(${source} PROPERTIES LANGUAGE C)
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_compile_options(${name} PRIVATE
    -x c -include ${CMAKE_CURRENT_SOURCE_DIR}/driver/cuda_in_c.h -O1 -fno-strict-aliasing
    ${faster_modules} $<$<C_COMPILER_ID:GNU>:-fsanitize-sections=.shared_memory -Wno-unknown-pragmas>)
  target_link_options(${name} PRIVATE LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/driver/shared_memory.ld)
  # The models come before the instructions, and src before the tests, which have a tile/ too.
  target_include_directories(${name} BEFORE PRIVATE driver/models ${src})
  target_link_libraries(${name} PRIVATE stand_in m)
endfunction()

# The library again, but for its images. The CPU's part is not compiled a second time.
set(launch_code $<TARGET_OBJECTS:launch_untyped>)
add_library(launch_untyped OBJECT ${TESSERA_CUDA_SOURCES})
foreach(type s d c z)
  add_library(launch_${type} OBJECT ${TESSERA_CUDA_TYPED_SOURCES})
  target_compile_definitions(launch_${type} PRIVATE TYPE_${type} TYPE_LETTER=${type})
  set_target_properties(launch_${type} launch_untyped PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  list(APPEND launch_code $<TARGET_OBJECTS:launch_${type}>)
endforeach()
add_custom_target(emulated_modules)
foreach(module ${TESSERA_CUDA_MODULES})
  describe_module(${module})
  kernel_module(module_${module} ${module_source})
  if(module_type STREQUAL tile)
    target_compile_definitions(module_${module} PRIVATE ROLLED_UP)
  else()
    target_compile_definitions(module_${module} PRIVATE TYPE_${module_type}
                               TYPE_LETTER=${module_type})
  endif()
  set_target_properties(module_${module} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(emulated_modules module_${module})
endforeach()
add_library(without_images STATIC ${TESSERA_CPU_OBJECTS} ${launch_code})
set_target_properties(without_images PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(without_images PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

add_library(module_images OBJECT images.c)
target_compile_definitions(module_images PRIVATE MODULE_DIRECTORY="${here}")

add_executable(unavailable_kernels unavailable.c ${src}/cuda/images.c)
add_executable(unavailable_driver unavailable.c $<TARGET_OBJECTS:module_images>)
target_link_libraries(unavailable_kernels PRIVATE without_images)
target_link_libraries(unavailable_driver PRIVATE without_images)
add_dependencies(unavailable_driver hollow_driver)
unavailable_test(without_kernels unavailable_kernels stand_in ${no_kernels})
unavailable_test(without_driver unavailable_driver broken ${no_driver})
unavailable_test(hollow_driver unavailable_driver hollow
                 "driver too old" "tsr_create_cuda: the driver has no cu")

add_library(sanitizer_options OBJECT sanitizer_options.c)
add_library(on_stand_in OBJECT on_stand_in.c)
target_link_libraries(on_stand_in PUBLIC harness)
add_library(fixture STATIC fixture.c tile_fixture.c $<TARGET_OBJECTS:harness>)
target_link_libraries(fixture PUBLIC process tessera_reference)

# emulated_program(NAME SOURCE LIBRARY...): the stand-in is loaded with it, so the library's dlopen
# finds that.
function(emulated_program name source)
  add_executable(${name} ${source})
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${name} PRIVATE sanitizer_options module_images ${ARGN} without_images
                        stand_in)
  add_dependencies(${name} emulated_modules)
endfunction()

emulated_program(emulated emulated.c on_stand_in harness)
sample_of(sample cuda_level2)
foreach(suite dense band solve)
  tessera_test(cuda_conformance_${suite} cuda emulated --suite=${suite} ${sample})
endforeach()
sample_of(sample cuda_level3)
foreach(suite product update)
  tessera_test(cuda_conformance_${suite} cuda emulated --suite=${suite} ${sample})
endforeach()

emulated_program(emulated_level1 emulated_level1.c on_stand_in level1_harness harness)
sample_of(sample cuda_level1)
tessera_test(cuda_conformance_level1 cuda emulated_level1 ${sample})

# The grids of device 2 hold only three blocks, and so fewer than a batch has members.
emulated_program(emulated_batches emulated_batches.c on_stand_in batched_harness harness)
sample_of(sample cuda_batches)
foreach(suite matvec product solve arguments)
  tessera_test(batched_cuda_${suite} "batched;cuda" emulated_batches --device=2 --suite=${suite}
               ${sample})
endforeach()

emulated_program(emulated_tiles emulated_tiles.c on_stand_in tile_harness harness)
# tile_test_on(NAME LABELS DEVICE OPTION...)
function(tile_test_on name labels device)
  tessera_test(${name} "${labels};cuda" emulated_tiles --device=${device} ${ARGN})
endfunction()
tile_test_on(tile_cuda_table_cases tile 0 --suite=table_cases)
tile_test_on(tile_cuda_table_formats tile 0 --suite=table_formats)
tile_test_on(tile_cuda_format tile 2 --suite=format)
tile_test_on(mixed_cuda_arguments_0 mixed 0 --suite=mixed_arguments --seed=0)
sample_of(sample cuda_tile_checks)
tile_test_on(tile_cuda_arguments tile 1 --suite=arguments ${sample})
tile_test_on(tile_cuda_nibbles tile 0 --suite=nibbles ${sample})
sample_of(sample cuda_uniform)
tile_test_on(mixed_cuda_uniform_0 mixed 0 --suite=mixed_uniform --seed=0 ${sample})
foreach(device 0 1 2)
  sample_of(sample cuda_tiles)
  foreach(suite move scale product)
    tile_test_on(tile_cuda_${suite}_${device} tile ${device} --suite=${suite} --seed=${device}
                 ${sample})
  endforeach()
  sample_of(sample cuda_mixed)
  foreach(suite update sum gemm batch)
    tile_test_on(mixed_cuda_narrow_${suite}_${device} mixed ${device} --suite=mixed_narrow_${suite}
                 --seed=${device} ${sample})
  endforeach()
  set_property(TEST mixed_cuda_narrow_batch_${device} APPEND PROPERTY LABELS batched)
endforeach()
sample_of(sample cuda_tiles)
tile_test_on(tile_cuda_wgmma tile 0 --suite=product --seed=3 ${sample})
sample_of(sample cuda_mixed)
tile_test_on(mixed_cuda_wgmma_gemm mixed 0 --suite=mixed_narrow_gemm --seed=3 ${sample})
tile_test_on(mixed_cuda_wgmma_batch mixed 0 --suite=mixed_narrow_batch --seed=3 ${sample})
set_property(TEST tile_cuda_wgmma mixed_cuda_wgmma_gemm mixed_cuda_wgmma_batch
             APPEND PROPERTY ENVIRONMENT TESSERA_WGMMA=1)

# gpu_program_test(TEST LABELS PROGRAM SOURCE LIBRARY OPTION...): a program for a real GPU, as it
# is. The stand-in is always there, so a skip would be a failure.
function(gpu_program_test test labels program source library)
  emulated_program(${program} ${PROJECT_SOURCE_DIR}/tests/gpu/${source} real_gpu open_gpu ${library} harness)
  tessera_test(${test} "${labels}" ${program} ${ARGN})
  set_property(TEST ${test} PROPERTY SKIP_RETURN_CODE)
endfunction()
sample_of(sample gpu_programs)
gpu_program_test(cuda_gpu_check_program cuda emulated_gpu_check conformance.c "" ${sample})
gpu_program_test(cuda_gpu_level1_check_program cuda emulated_gpu_level1_check level1_conformance.c
                 level1_harness ${sample})
gpu_program_test(batched_cuda_gpu_check_program "batched;cuda" emulated_gpu_batch_check
                 batch_conformance.c batched_harness ${sample})
gpu_program_test(cuda_gpu_tile_check_program cuda emulated_gpu_tile_check tile_conformance.c
                 tile_harness --suite=move ${sample})
sample_of(sample cuda_extensions)
gpu_program_test(cuda_extension_conformance cuda emulated_extensions extension_conformance.c
                 extension_harness ${sample})

foreach(topic failures handles level2 level3 memory offsets operands streams strictness vectors
              workspace)
  emulated_program(cuda_${topic} ${topic}.c fixture)
  tessera_test(cuda_${topic} cuda cuda_${topic})
endforeach()
foreach(topic conduct grids invariance)
  emulated_program(cuda_tile_${topic} tile_${topic}.c fixture)
  tessera_test(tile_cuda_${topic} "tile;cuda" cuda_tile_${topic})
endforeach()

# Each family of kernels has a program for the shapes that a sample cannot be trusted to meet.
add_library(family_checks OBJECT family_checks.c)
target_link_libraries(family_checks PUBLIC fixture)
file(GLOB family_tests CONFIGURE_DEPENDS families/*.c)
foreach(source ${family_tests})
  get_filename_component(family ${source} NAME_WE)
  emulated_program(cuda_family_${family} ${source} family_checks batched_harness extension_harness
                   fixture)
  tessera_test(cuda_family_${family} cuda cuda_family_${family})
endforeach()

emulated_program(cuda_extensions extensions.c extension_harness fixture)
tessera_test(cuda_extensions cuda cuda_extensions)
emulated_program(cuda_mixed_conduct mixed_conduct.c fixture)
tessera_test(mixed_cuda_conduct "mixed;cuda;batched" cuda_mixed_conduct)
kernel_module(faulty_module faulty_kernels.cu)
kernel_module(faulty_instructions faulty_instructions.cu)
target_compile_definitions(cuda_strictness PRIVATE FAULTY_MODULE="$<TARGET_FILE:faulty_module>"
                           FAULTY_INSTRUCTIONS="$<TARGET_FILE:faulty_instructions>")
add_dependencies(cuda_strictness faulty_module faulty_instructions)

# gcc remarks on any parameter that is aligned as a tensor map is.
foreach(module module_tile_groups faulty_instructions)
  target_compile_options(${module} PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-psabi>)
endforeach()

emulated_program(emulated_example ${PROJECT_SOURCE_DIR}/examples/symv_gpu.c)
tessera_test(cuda_example cuda emulated_example)
set_property(TEST cuda_example PROPERTY PASS_REGULAR_EXPRESSION "^y = 16 22 32\n$")

add_subdirectory(../compat compat)
add_subdirectory(factors)
add_subdirectory(../gpu/rehearsal rehearsal)
