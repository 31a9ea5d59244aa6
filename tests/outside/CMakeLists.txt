# Other people's programs, as Debian and Ubuntu install them, with Tessera preloaded.
set(library_dir $<TARGET_FILE_DIR:tessera>)
set(reference /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})

# netlib_test(TESTER [INPUT])
function(netlib_test tester)
  tessera_test(netlib_${tester} netlib
    sh ${CMAKE_CURRENT_SOURCE_DIR}/netlib.sh ${library_dir} ${reference}/blas ${tester} ${ARGN})
endfunction()

foreach(type s d c z)
  netlib_test(xblat1${type})
  netlib_test(x${type}cblat1)
  foreach(level 2 3)
    netlib_test(xblat${level}${type} ${type}blat${level}.in)
    netlib_test(x${type}cblat${level} ${type}in${level})
  endforeach()
endforeach()

# The system's Python: a SciPy from PyPI brings a BLAS of its own, under other names.
tessera_test(scipy_eigvalsh scipy /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/eigvalsh.py
  ${library_dir} ${reference}/blas ${reference}/lapack)
