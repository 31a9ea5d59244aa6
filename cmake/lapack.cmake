# liblapack.so.3: our routines, and behind them netlib's for the rest.
find_file(TESSERA_NETLIB_LAPACK liblapack_pic.a PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
add_library(lapack SHARED ${objects})
set_target_properties(lapack PROPERTIES SOVERSION 3
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/blas)
target_link_options(lapack PRIVATE LINKER:-z,muldefs)
target_link_libraries(lapack PRIVATE -Wl,--whole-archive ${TESSERA_NETLIB_LAPACK}
                      -Wl,--no-whole-archive -l:libgfortran.so.5)
list(APPEND shared_libraries lapack)
