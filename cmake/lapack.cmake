# liblapack.so.3, beside libblas.so.3: jumps to our routines (src/liblapack/forward.c), and behind
# them netlib's for the rest. Where netlib's cannot be had, there is no target `lapack`.
#
# The target `blas_folder` builds as much of that folder as there can be, and says what is left out.
add_custom_target(blas_folder ALL)
add_dependencies(blas_folder blas)

# ---- What it is made from ----

if(top_level AND NOT CMAKE_CROSSCOMPILING AND NOT SKBUILD)
  find_library(TESSERA_NETLIB_LAPACK liblapack_pic.a
               DOC "netlib's LAPACK, as an archive of position-independent code")
  find_library(TESSERA_FORTRAN_RUNTIME libgfortran.so.5 DOC "The runtime that netlib's LAPACK needs")
  find_file(TESSERA_NETLIB_LICENCE copyright PATHS /usr/share/doc/liblapack-dev NO_DEFAULT_PATH
            DOC "The licence of netlib's LAPACK, which is installed with liblapack.so.3")
  set(remedy "On Debian or Ubuntu: sudo apt-get install liblapack-dev")
else()
  set(remedy "A build of this kind does not look for it")
endif()

foreach(part TESSERA_NETLIB_LAPACK TESSERA_FORTRAN_RUNTIME TESSERA_NETLIB_LICENCE)
  if(NOT EXISTS "${${part}}")
    add_custom_command(TARGET blas_folder POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E echo
                       "liblapack.so.3 is left out, since ${part} names no file. ${remedy}.")
    return()
  endif()
endforeach()
configure_file(${TESSERA_NETLIB_LICENCE} ${PROJECT_BINARY_DIR}/LICENSE.lapack COPYONLY)

# Our routines are those that have a native call.
set(header ${PROJECT_SOURCE_DIR}/include/tessera/lapack.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "tsr_status tsr_[a-z0-9_]+" routines "${declarations}")
list(TRANSFORM routines REPLACE "tsr_status tsr_(.*)" "_(\\1)")
list(JOIN routines " " routines)
file(GENERATE OUTPUT liblapack/lapack_routines.h CONTENT "#define EACH_ROUTINE(_) ${routines}\n")

# ---- The library ----

add_library(lapack SHARED liblapack/forward.c liblapack/after_refusal.c)
add_dependencies(blas_folder lapack)
list(APPEND system_libraries lapack)
target_include_directories(lapack PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/liblapack)
target_compile_definitions(lapack PRIVATE TESSERA_SONAME="$<TARGET_SONAME_FILE_NAME:tessera>")
# In any kind of build, a call should be one jump.
target_compile_options(lapack PRIVATE -O2 -fno-sanitize=all -fno-lto)

# Of two definitions the linker takes the first, which is ours, and it then drops netlib's code.
# As in Debian's library, calls between routines go through the loader, so a program may replace any.
target_link_options(lapack PRIVATE LINKER:--allow-multiple-definition,--gc-sections)
foreach(type ${types}) # for after_refusal.c
  target_link_options(lapack PRIVATE LINKER:--wrap=${type}gebal_,--wrap=${type}hseqr_)
endforeach()
target_link_libraries(lapack
  PRIVATE -Wl,--whole-archive ${TESSERA_NETLIB_LAPACK} -Wl,--no-whole-archive
          ${TESSERA_FORTRAN_RUNTIME} m ${CMAKE_DL_LIBS}
  PUBLIC blas)

# Wherever the folder is put, this file finds the libblas.so.3 in it.
set_target_properties(lapack PROPERTIES SOVERSION 3
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/blas
                      INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON LINK_DEPENDS_NO_SHARED ON)
