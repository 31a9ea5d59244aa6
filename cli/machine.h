/* What the operating system says about this computer. */
#pragma once

#define GIB 0x1p30

/* The processor's name, or just its architecture where the kernel gives no name. */
const char *cpu_model(void);

/* The physical memory, or the container's allowance if that is less. */
double memory_bytes(void);
