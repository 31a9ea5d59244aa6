# What find_package(tessera) reads. It defines tessera::tessera and tessera::tessera_static, and
# where their files were installed, tessera::blas and tessera::lapack.
set(_tessera_folder "${CMAKE_CURRENT_LIST_DIR}")
# Where /lib is a link to /usr/lib, the package may be found through it, but there is no /include.
if(_tessera_folder MATCHES "^/+lib")
  get_filename_component(_tessera_folder "${_tessera_folder}" REALPATH)
endif()
include("${_tessera_folder}/tesseraTargets.cmake")
unset(_tessera_folder)
