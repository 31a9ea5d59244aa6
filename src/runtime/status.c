/* Messages: lines on standard error, each thread's last error, and the names of the statuses. */
#include "runtime/status.h"

#include "runtime/thread_state.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void tsri_print_line(const char *format, ...) {
    int callers_errno = errno;
    char line[320] = "tessera: ";
    size_t length = strlen(line);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line + length, sizeof line - length, format, values);
    va_end(values);
    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ') line[length] = ' ';
    line[length++] = '\n';
    /* One write keeps the lines of different threads apart. */
    while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR) continue;
    errno = callers_errno;
}

tsr_status tsri_fail(tsr_status status, const char *routine, const char *format, ...) {
    thread_state *state = tsri_thread_state();
    if (!state) return status;
    int length = snprintf(state->error, sizeof state->error, "%s: ", routine);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(state->error + length, sizeof state->error - length, format, values);
    va_end(values);
    return status;
}

const char *tsr_last_error(void) {
    thread_state *state = tsri_thread_state();
    return state ? state->error : "tessera: no memory to keep an error message";
}

const char *tsr_status_string(tsr_status status) {
    switch (status) {
    case TSR_SUCCESS: return "success";
    case TSR_INVALID_ARGUMENT: return "invalid argument";
    case TSR_OUT_OF_MEMORY: return "out of memory";
    case TSR_BUILT_WITHOUT_CUDA: return "built without CUDA";
    case TSR_NO_DRIVER: return "no driver";
    case TSR_DRIVER_TOO_OLD: return "driver too old";
    case TSR_NO_DEVICE: return "no device";
    case TSR_DEVICE_TOO_OLD: return "device too old";
    case TSR_WORKSPACE_TOO_SMALL: return "workspace too small";
    case TSR_LAUNCH_FAILED: return "launch failed";
    case TSR_DEVICE_ERROR: return "device error";
    case TSR_NOT_SUPPORTED: return "not supported";
    }
    return "unknown status";
}
