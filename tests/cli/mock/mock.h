/* A make-believe GPU for the command's tests. Its memory is the host's, its products are Tessera's
 * on the CPU, and its clock moves by fixed rules, so that every figure of a report is known. */
#ifndef TESTS_MOCK_H
#define TESTS_MOCK_H

#include <stdbool.h>

enum { MOCK_DEVICES = 2, MOCK_MEMORY_BYTES = 64 << 20, MOCK_L2_BYTES = 4096 };

/* Moves the clock on. */
void mock_spend(double seconds);
/* The number of the device whose context is current, or -1. */
int mock_current_device(void);
/* As after a fault in a kernel, every later wait of this process fails. */
void mock_fault(void);

#endif
