#ifndef CLI_RUN_ENVIRONMENT_H
#define CLI_RUN_ENVIRONMENT_H

/* Sets the variables that put Tessera under the programs that this process starts, and that lead
 * them to the tally behind this descriptor. */
void prepare_environment(int tally_file);

#endif
