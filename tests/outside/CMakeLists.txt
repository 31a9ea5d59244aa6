# Other people's programs, as Debian and Ubuntu install them, with Tessera as their only BLAS and
# LAPACK.
set(libraries $<TARGET_FILE:blas> /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(here ${CMAKE_CURRENT_SOURCE_DIR})

# netlib_test(TESTER [INPUT])
function(netlib_test tester)
  tessera_test(netlib_${tester} netlib sh ${here}/netlib.sh ${libraries} ${tester} ${ARGN})
endfunction()

# long_test(NAME LABEL SCRIPT ARGUMENT...) runs only under `ctest -C long`, which asks for it by
# name. So there a missing package is a failure.
function(long_test name label script)
  add_test(NAME ${label}_${name} CONFIGURATIONS long
    COMMAND sh ${here}/${script} ${libraries} ${ARGN})
  set_tests_properties(${label}_${name} PROPERTIES LABELS ${label} TIMEOUT 900)
endfunction()

foreach(package scipy numpy)
  long_test(linalg ${package} python.sh ${package}.linalg)
  if(TARGET tessera_run)
    long_test(${package} wheels python.sh ${package}.linalg
              $<TARGET_FILE:tessera_cli> ${PROJECT_BINARY_DIR}/venv)
    set_property(TEST wheels_${package} PROPERTY ENVIRONMENT PYTHON=${Python_EXECUTABLE})
  endif()
endforeach()

foreach(type s d c z)
  netlib_test(xblat1${type})
  netlib_test(x${type}cblat1)
  foreach(level 2 3)
    netlib_test(xblat${level}${type} ${type}blat${level}.in)
    netlib_test(x${type}cblat${level} ${type}in${level})
  endforeach()

  long_test(linear_${type} netlib_lapack lapack.sh xlintst${type} ${type}test.in)
  long_test(linear_larger_${type} netlib_lapack larger.sh ${type})
  if(TESSERA_ALL_CASES)
    long_test(linear_largest_${type} netlib_lapack largest.sh ${type} ${CMAKE_CURRENT_BINARY_DIR}/netlib)
  endif()
  long_test(linear_rfp_${type} netlib_lapack lapack.sh xlintstrf${type} ${type}test_rfp.in)
  long_test(symmetric_${type} netlib_lapack lapack.sh xeigtst${type} sep.in)
  long_test(symmetric_two_stage_${type} netlib_lapack lapack.sh xeigtst${type} se2.in)
  long_test(symmetric_band_${type} netlib_lapack lapack.sh xeigtst${type} ${type}sb.in)
  long_test(symmetric_generalised_${type} netlib_lapack lapack.sh xeigtst${type} ${type}sg.in)
  long_test(svd_${type} netlib_lapack lapack.sh xeigtst${type} svd.in)
  long_test(svd_band_${type} netlib_lapack lapack.sh xeigtst${type} ${type}bb.in)
endforeach()
long_test(linear_mixed_d netlib_lapack lapack.sh xlintstds dstest.in)
long_test(linear_mixed_z netlib_lapack lapack.sh xlintstzc zctest.in)
