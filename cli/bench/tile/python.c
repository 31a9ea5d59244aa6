#include "python.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* It talks both ways over standard input. ml_dtypes gives a 4-bit element a whole byte. */
static const char script[] =
    "import time\n"
    "def say(data): pipe.write(data); pipe.flush()\n"
    "requests, pipe = open(0, 'rb', closefd=False), open(0, 'wb', closefd=False)\n"
    "try:\n"
    "    import ml_dtypes, numpy as np\n"
    "    say(f'+ml_dtypes {ml_dtypes.__version__}, NumPy {np.__version__}\\n'.encode())\n"
    "except Exception as error: say(f'-{error}\\n'.encode()); raise SystemExit(1)\n"
    "def dtype(name): return getattr(ml_dtypes, name, name)\n"
    "for line in requests:\n"
    "    count, *conversion = line.decode().split()\n"
    "    count = int(count)\n"
    "    if not conversion:\n"
    "        start = time.perf_counter_ns()\n"
    "        for _ in range(count): np.copyto(out, source, casting='unsafe')\n"
    "        say(b'%d\\n' % (time.perf_counter_ns() - start))\n"
    "        continue\n"
    "    to, given, size = conversion\n"
    "    data = np.frombuffer(requests.read(int(size)), np.uint8)\n"
    "    if 'float4' in given: data = np.stack([data & 15, data >> 4], 1).ravel()\n"
    "    source = data.view(dtype(given))[:count].copy()\n"
    "    out = np.empty(count, dtype(to))\n"
    "    np.copyto(out, source, casting='unsafe')\n"
    "    data = out.view(np.uint8)\n"
    "    if 'float4' in to:\n"
    "        data = np.pad(data, (0, count % 2))\n"
    "        data = data[::2] & 15 | data[1::2] << 4\n"
    "    say(data)\n";

static struct {
    pid_t pid;
    FILE *requests, *answers;
} python;

static void require(bool answered) {
    if (answered) return;
    int status = 0;
    kill(python.pid, SIGKILL);
    waitpid(python.pid, &status, 0);
    if (WIFSIGNALED(status)) raise(WTERMSIG(status));
    _exit(WEXITSTATUS(status));
}

_Noreturn static void become_python(const char *program, int socket) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* NumPy's BLAS is not called, and its idle threads would spin. */
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    dup2(socket, STDIN_FILENO);
    execlp(program, program, "-c", script, (char *)NULL);
    dprintf(socket, "-%s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

void start_python(const char *program, struct reply *reply) {
    int ends[2];
    python.pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (python.pid < 0) {
        report_failure(reply, strerror(errno));
        return;
    }
    if (python.pid == 0) become_python(program, ends[1]);
    close(ends[1]);
    signal(SIGPIPE, SIG_IGN);
    python.requests = fdopen(ends[0], "w");
    python.answers = fdopen(ends[0], "r");
    char greeting[1024];
    require(python.requests && python.answers && fgets(greeting, sizeof greeting, python.answers));
    if (greeting[0] != '+') reply->outcome = OUTCOME_FAILED;
    snprintf(reply->text, sizeof reply->text, "%.*s", (int)strcspn(greeting + 1, "\n"),
             greeting + 1);
}

void convert_in_python(const struct tile_operands *o) {
    const tsr_tile *out = &o->tiles[TILE_OUT], *source = &o->tiles[TILE_A];
    fprintf(python.requests, "%ld %s %s %zu\n", (long)(out->rows * out->cols),
            formats[out->type].dtype, formats[source->type].dtype, o->bytes[TILE_A]);
    require(fwrite(source->data, o->bytes[TILE_A], 1, python.requests) == 1 &&
            fflush(python.requests) == 0 &&
            fread(out->data, o->bytes[TILE_OUT], 1, python.answers) == 1);
}

double time_python_batch(void *unused, long repetitions) {
    (void)unused;
    char nanoseconds[32];
    fprintf(python.requests, "%ld\n", repetitions);
    require(fflush(python.requests) == 0 && fgets(nanoseconds, sizeof nanoseconds, python.answers));
    return strtod(nanoseconds, NULL) * 1e-9;
}
