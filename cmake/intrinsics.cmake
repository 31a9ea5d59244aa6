# Reading immintrin.h takes gcc a third of a second, which is half the time of an average kernel's
# compilation. So each library of kernels precompiles its instruction set's header, which changes
# none of the code. CMAKE_DISABLE_PRECOMPILE_HEADERS=ON turns that off.
function(precompile_intrinsics library)
  if(library MATCHES "_avx")
    target_precompile_headers(${library} PRIVATE <immintrin.h>)
  elseif(library MATCHES "_neon")
    target_precompile_headers(${library} PRIVATE <arm_neon.h>)
  endif()
  # Otherwise clang refuses a precompiled header that comes from a cache.
  target_compile_options(${library} PRIVATE
                         "$<$<C_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

foreach(isa ${TESSERA_ISAS})
  foreach(type s d c z)
    # The second is the tests' copy for ThreadSanitizer.
    foreach(library kernels_${type}_${isa} tsan_kernels_${type}_${isa})
      if(TARGET ${library})
        precompile_intrinsics(${library})
      endif()
    endforeach()
  endforeach()
endforeach()
