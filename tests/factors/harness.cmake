# add_factor_harness(NAME): an object library with the family of tests that family.h declares.
function(add_factor_harness name)
  set(sources call.c family.c judge.c operands.c singly.c)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/tests/factors/)
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC harness)
endfunction()
