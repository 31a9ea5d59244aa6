# What `cmake --install` puts under a prefix. No installed file names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

set(header ${PROJECT_SOURCE_DIR}/include/tessera.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} version REGEX "^#define TSR_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)

# Other packages have a cblas.h, a libblas.so.3 and a liblapack.so.3 too. Ours are where nothing
# looks unless asked.
set(cblas_folder tessera/cblas)
install(FILES include/tessera.h TYPE INCLUDE)
install(DIRECTORY include/tessera TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES include/cblas.h include/cblas_64.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${cblas_folder})
set(includes ${CMAKE_INSTALL_INCLUDEDIR}/${cblas_folder} ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS tessera tessera_static EXPORT tessera INCLUDES DESTINATION ${includes})
foreach(library ${TESSERA_SYSTEM_LIBRARIES})
  install(TARGETS ${library} EXPORT tessera LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/tessera/blas
          INCLUDES DESTINATION ${includes})
endforeach()
if(TESSERA_CLI)
  install(TARGETS tessera_cli)
endif()
if(TARGET tessera_run)
  install(TARGETS tessera_run LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/tessera)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tessera)

# gfortran's runtime calls these through weak references once a program has pthread_key_create.
# With -static they would be null, unless the linker is asked for them.
set(keep_threads cond_broadcast cond_destroy cond_init cond_wait join mutex_destroy mutex_init)
list(TRANSFORM keep_threads PREPEND -u,pthread_)
list(JOIN keep_threads , keep_threads)
target_link_options(tessera_static INTERFACE $<INSTALL_INTERFACE:LINKER:${keep_threads}>)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tessera)
install(EXPORT tessera NAMESPACE tessera:: FILE tesseraTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tesseraConfigVersion.cmake
  VERSION ${version} COMPATIBILITY SameMajorVersion)
install(FILES cmake/tesseraConfig.cmake ${PROJECT_BINARY_DIR}/tesseraConfigVersion.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tessera.pc.in tessera.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tessera.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(lapack IN_LIST TESSERA_SYSTEM_LIBRARIES)
  install(FILES ${PROJECT_BINARY_DIR}/LICENSE.lapack
          DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tessera)
  configure_file(cmake/tessera-lapack.pc.in tessera-lapack.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/tessera-lapack.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
