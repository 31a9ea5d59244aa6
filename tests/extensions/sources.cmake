set(extension_sources arguments.c call.c far_apart.c runner.c trial.c)
list(TRANSFORM extension_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
