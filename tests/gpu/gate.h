/* Holds a stream back, so that a real GPU shows the order of its work without a race. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

/* A stream that is ordered with no other, the default one included. */
cudaStream_t new_stream(void);

/* Nothing that is queued on the stream after this can run before open_gate. */
void close_gate(cudaStream_t stream);
/* Lets any work that has strayed to the default stream finish, opens the gate, and waits for the
 * stream. Returns false if the gate had given way, which it does so that a call that wrongly waits
 * for the stream does not hang. */
bool open_gate(cudaStream_t stream);
