# Tessera as another project meets it: installed, as a Debian package, as a subdirectory, and where
# there is no LAPACK to build on.
if(TESSERA_SANITIZE OR NOT TESSERA_INSTALL OR NOT TESSERA_CLI)
  skipped_test(install install "needs the install rules and the command, and no sanitizer")
  return()
endif()
foreach(folder BINDIR LIBDIR INCLUDEDIR DATAROOTDIR)
  if(IS_ABSOLUTE "${CMAKE_INSTALL_${folder}}")
    skipped_test(install install "CMAKE_INSTALL_${folder} lies outside the prefix")
    return()
  endif()
endforeach()

foreach(name prefix deb subdirectory without_netlib)
  tessera_test(install_${name} install sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endforeach()
