/* The shape of every kernel's blocks. */
#pragma once

enum { THREADS = 256, WARP = 32, WARPS = THREADS / WARP };
