# The tests of batches, for any back end. They also need harness/sources.cmake.
set(batched_sources arguments.c call.c runner.c suites.c trial.c)
list(TRANSFORM batched_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
