set(level1_sources call.c device.c draw.c oracle.c symbols.c trial.c)
list(TRANSFORM level1_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
