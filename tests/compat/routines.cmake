# add_routine_table(NAME): an object library with the table of calls that operands.h declares.
function(add_routine_table name)
  set(compat ${PROJECT_SOURCE_DIR}/tests/compat)
  set(include ${PROJECT_SOURCE_DIR}/include)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${include}/tessera/*.h)
  add_custom_command(OUTPUT routines.c DEPENDS ${compat}/routines.sh ${headers}
    COMMAND sh ${compat}/routines.sh ${CMAKE_C_COMPILER} ${include} routines.c)
  add_library(${name} OBJECT routines.c)
  target_include_directories(${name} PRIVATE ${compat})
  target_compile_options(${name} PRIVATE -O0 -g0 -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
