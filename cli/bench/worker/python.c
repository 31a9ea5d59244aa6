/* A Python with ml_dtypes, as a worker's child. It waits for input whenever the worker is stopped.
 * If it ends, the worker ends in the same way. */
#include "stopwatch.h"
#include "tiles.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* It talks both ways over standard input, and first says +VERSIONS or -ERROR. A request is a line:
 *
 *   ELEMENTS TO FROM BYTES   with the source after it; the answer is the converted array
 *   REPETITIONS              of that conversion; the answer is the nanoseconds that they took
 *
 * ml_dtypes gives a 4-bit element a whole byte. */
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

/* If Python has not answered, the worker ends as Python did. */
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

struct label start_python(const char *program) {
    int ends[2];
    python.pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (python.pid < 0) give_up(OUTCOME_FAILED, "%s", strerror(errno));
    if (python.pid == 0) become_python(program, ends[1]);
    close(ends[1]);
    signal(SIGPIPE, SIG_IGN);
    python.requests = fdopen(ends[0], "w");
    python.answers = fdopen(ends[0], "r");
    char greeting[1024];
    require(python.requests && python.answers && fgets(greeting, sizeof greeting, python.answers));
    greeting[strcspn(greeting, "\n")] = '\0';
    if (greeting[0] != '+') give_up(OUTCOME_FAILED, "%s", *greeting ? greeting + 1 : "");
    return label_of("%s", greeting + 1);
}

/* Python makes arrays of its own for the operands, converts, and hands back the output. */
static int convert(const struct trial *trial, const struct addresses *at, long repetitions) {
    const struct problem *p = &trial->operands->problem;
    size_t source_bytes = trial->operands->arrays[TILE_A].bytes;
    size_t output_bytes = trial->operands->arrays[TILE_OUT].bytes;
    for (long i = 0; i < repetitions; i++) {
        fprintf(python.requests, "%ld %s %s %zu\n", (long)p->m * p->n,
                p->tiles[TILE_OUT].format->dtype, p->tiles[TILE_A].format->dtype, source_bytes);
        require(fwrite(at->of[TILE_A], source_bytes, 1, python.requests) == 1 &&
                fflush(python.requests) == 0 &&
                fread(at->of[TILE_OUT], output_bytes, 1, python.answers) == 1);
    }
    return 0;
}

static double time_batch_in_python(void *unused, long repetitions) {
    (void)unused;
    char nanoseconds[32];
    fprintf(python.requests, "%ld\n", repetitions);
    require(fflush(python.requests) == 0 && fgets(nanoseconds, sizeof nanoseconds, python.answers));
    return strtod(nanoseconds, NULL) * 1e-9;
}

/* By Python's own clock, which leaves out the passing of the arrays. */
static double take_turn_in_python(const struct trial *trial, double seconds) {
    (void)trial;
    return best_batch(time_batch_in_python, NULL, seconds);
}

const struct workload python_conversion = {.create = create_plain_tiles,
                                           .call = convert,
                                           .check = check_tile_trial,
                                           .take_turn = take_turn_in_python};
