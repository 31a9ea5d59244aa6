/* Moves of tiles, fills and block scaling. */
#include "cuda/kernels/tile/moves.cuh"
