#pragma once

/* As with env and timeout, these are apart from the statuses that programs usually have. */
enum { EXIT_CANNOT_PREPARE = 125, EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };

/* `tessera run`, given the arguments after "run". It ends the process as the command ended. */
_Noreturn void run_on_tessera(char **arguments);
