# The runner and the families of tests that it runs. They use the public interface alone, so the
# programs for the CPU, for the stand-in driver and for a GPU all link these same objects.
get_filename_component(tests .. ABSOLUTE)

file(GLOB harness_sources CONFIGURE_DEPENDS *.c)
add_library(harness OBJECT ${harness_sources})
target_include_directories(harness PUBLIC ${tests})
target_link_libraries(harness PUBLIC tessera_reference Threads::Threads)

# harness_part(NAME FOLDER SOURCE...): a program that links it must link `harness` too.
function(harness_part name folder)
  list(TRANSFORM ARGN PREPEND ${tests}/${folder}/ OUTPUT_VARIABLE sources)
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC harness)
endfunction()

harness_part(level1_harness level1
             call.c device.c draw.c family.c oracle.c setups.c symbols.c trial.c)
harness_part(batched_harness batched arguments.c call.c family.c suites.c trial.c)
harness_part(extension_harness extensions arguments.c call.c family.c far_apart.c trial.c)
harness_part(lapack_harness lapack
             call.c case.c family.c judge.c judge_ldl.c judge_lu.c judge_qr.c numbers.c operands.c
             pivots.c placing.c probe.c routines.c suites.c symbols.c trial.c)
harness_part(tile_harness tile
             arguments.c conversions.c family.c matrix.c moves.c placement.c product_oracle.c
             products.c scaling.c tables.c trial.c ../mixed/arguments.c ../mixed/call.c
             ../mixed/products.c ../mixed/uniform.c ../mixed/vectors.c)

set(TESSERA_TILE_TABLES ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "The folder of tile-cases.tsv and formats.tsv, which the tests read if they are there")
set_source_files_properties(${tests}/tile/tables.c PROPERTIES
                            COMPILE_DEFINITIONS TILE_TABLES="${TESSERA_TILE_TABLES}")

# For the programs of `make gpu-check`, and their rehearsal.
harness_part(open_gpu gpu open_gpu.c)
harness_part(real_gpu gpu real_gpu.c pool.c)
target_link_options(real_gpu INTERFACE LINKER:--wrap=tsr_malloc,--wrap=tsr_free)
