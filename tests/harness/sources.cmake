set(harness_sources
    call.c case.c float_mode.c host_target.c operand.c oracle.c runner.c suites.c trial.c values.c)
list(TRANSFORM harness_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
