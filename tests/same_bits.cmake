# The tests that compare results with digests/.

# In gcc's optimised build, these instruction sets take every recorded case. Their tests have the
# label `digests`, and are the only ones that TESSERA_RECORD_DIGESTS=1 lets write.
set(recording_isas)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT TESSERA_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(recording_isas nofma avx2 neon)
endif()

# same_bits_command(VARIABLE ISA DIGESTS PROGRAM ARGUMENT...): what same_bits.sh takes, to compare
# the program's results with that file. nofma has bits of its own.
function(same_bits_command variable isa digests program)
  set(arithmetic fused)
  if(isa STREQUAL nofma)
    set(arithmetic nofma)
  endif()
  set(${variable} ${PROJECT_SOURCE_DIR}/tests/digests/${arithmetic}/${digests}.txt
      ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}> ${ARGN} PARENT_SCOPE)
endfunction()
set(same_bits sh ${CMAKE_CURRENT_LIST_DIR}/same_bits.sh)

# same_bits_tests(NAME LABELS DIGESTS PROGRAM ARGUMENT...): NAME_ISA for each instruction set, and
# NAME_N_threads for a prime and a power of two far beyond the counts that cases draw.
function(same_bits_tests name labels digests)
  foreach(isa ${isas})
    same_bits_command(command ${isa} ${digests} ${ARGN})
    if(isa IN_LIST recording_isas)
      options_of_cell(whole ${digests}_digests 0)
      isa_test(${name}_${isa} "${labels};digests" ${isa} ${same_bits} --whole ${command} ${whole})
    else()
      sample_of(sample ${digests}_digests ${isa})
      isa_test(${name}_${isa} "${labels}" ${isa} ${same_bits} ${command} ${sample})
    endif()
  endforeach()
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  set(vector_isa ${isas})
  list(FILTER vector_isa INCLUDE REGEX "avx2|neon")
  if(NOT vector_isa)
    set(vector_isa generic)
  endif()
  same_bits_command(command ${vector_isa} ${digests} ${ARGN})
  sample_of(sample ${digests}_crowded)
  foreach(threads 61 256)
    isa_test(${name}_${threads}_threads same_bits ${vector_isa}
             ${same_bits} ${command} ${sample} --threads=${threads})
  endforeach()
endfunction()
