include(sources.cmake)
add_library(tile_harness OBJECT ${tile_sources})
target_link_libraries(tile_harness PUBLIC harness)
add_executable(tiles main.c)
target_link_libraries(tiles PRIVATE tile_harness harness tessera)

# tile_test(NAME ISA COMMAND...)
function(tile_test name isa)
  tessera_test(tile_${name}_${isa} tile ${ARGN})
  set_property(TEST tile_${name}_${isa} PROPERTY ENVIRONMENT TESSERA_ISA=${isa})
endfunction()

foreach(isa ${isas})
  # Slow code gets a sample of the cases, without the largest.
  set(sample)
  if(TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(sample --percent=12 --max-work=3000000)
  elseif(isa MATCHES "generic|nofma")
    set(sample --percent=20 --max-work=10000000)
  endif()
  foreach(suite table_cases table_formats arguments format move scale product)
    tile_test(${suite} ${isa} tiles --suite=${suite} ${sample})
  endforeach()
endforeach()

# The rest needs the target machine's own packages, or more room than an emulator has.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(tile_resources resources.c)
target_link_libraries(tile_resources PRIVATE scarcity tile_harness harness tessera_static)
tessera_test(tile_scarce tile tile_resources scarce --percent=5 --max-work=5000000)

add_executable(tile_tasks tasks.c)
target_include_directories(tile_tasks PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tile_tasks PRIVATE tile_harness harness tessera_static)
target_link_options(tile_tasks PRIVATE LINKER:--wrap=tsri_run,--wrap=tsri_threads_worth
                    LINKER:--wrap=pthread_mutex_lock,--wrap=pthread_mutex_unlock)
tessera_test(tile_tasks tile tile_tasks --suite=nibbles)

# The digests are made and compared as those of the BLAS are.
set(same_bits sh ${PROJECT_SOURCE_DIR}/tests/same_bits.sh)
set(products --suite=product --digest --percent=20 --max-work=30000000)
foreach(isa ${isas})
  tile_test(offsets ${isa} tiles --suite=offsets --percent=50)
  if(TESSERA_SANITIZE)
    continue()
  endif()
  tile_test(stack ${isa} tile_resources stack --percent=5 --max-work=1500000)
  if(isa MATCHES "generic|nofma")
    tile_test(same_bits ${isa} ${same_bits} --record ${isa}.digest $<TARGET_FILE:tiles> ${products})
  else()
    tile_test(same_bits ${isa} ${same_bits} generic.digest $<TARGET_FILE:tiles> ${products})
    tile_test(same_bits_scarce ${isa}
      ${same_bits} generic.digest $<TARGET_FILE:tile_resources> scarce ${products})
    set_property(TEST tile_same_bits_${isa} tile_same_bits_scarce_${isa}
                 PROPERTY FIXTURES_REQUIRED tile_generic_digest)
  endif()
endforeach()

if(TESSERA_SANITIZE)
  skipped_test(tile_ml_dtypes tile "Python cannot load a sanitized library")
else()
  set_property(TEST tile_same_bits_generic PROPERTY FIXTURES_SETUP tile_generic_digest)
  tessera_test(tile_scratch tile tile_resources scratch)
  tessera_test(tile_ml_dtypes tile sh ${CMAKE_CURRENT_SOURCE_DIR}/against_ml_dtypes.sh
    ${PROJECT_BINARY_DIR}/venv $<TARGET_FILE:tessera>)
endif()
