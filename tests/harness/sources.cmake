set(harness_sources
    call.c case.c draw.c equivalent.c float_mode.c form.c host_target.c operand.c oracle.c routine.c
    runner.c sizes.c suites.c symbols.c trial.c values.c)
list(TRANSFORM harness_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
