#include "witness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal that is sent to `tessera run` by name must not look like one for the group. */
static void change_name(char **command) {
    static const char name[] = "witness";
    prctl(PR_SET_NAME, name);
    while (command[1]) command++;
    char *line = program_invocation_name;
    size_t length = *command + strlen(*command) - line;
    strncpy(line, name, length); /* which fills the rest with zeros */
}

static _Noreturn void answer_questions(int socket) {
    unsigned char number;
    while (read(socket, &number, 1) == 1) {
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, number);
        bool got = sigtimedwait(&only, NULL, &(struct timespec){0}) == number;
        if (write(socket, &got, 1) != 1) break;
    }
    _exit(0);
}

struct witness start_witness(char **command) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return (struct witness){-1, -1};
    pid_t process = fork();
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        change_name(command);
        answer_questions(ends[1]);
    }
    close(ends[1]);
    return (struct witness){process, ends[0]};
}

/* Linux signals a group's newest members first, so the witness has its copy by now. */
bool witness_got(const struct witness *witness, int number) {
    enum { PATIENCE_MS = 200 };
    if (witness->process < 0) return false;
    if (send(witness->socket, &(unsigned char){number}, 1, MSG_NOSIGNAL) != 1) return false;
    while (poll(&(struct pollfd){.fd = witness->socket, .events = POLLIN}, 1, PATIENCE_MS) == 0)
        kill(witness->process, SIGCONT); /* it may have been stopped with the group */
    bool got = false;
    return read(witness->socket, &got, 1) == 1 && got;
}

void end_witness(const struct witness *witness) {
    if (witness->socket >= 0) close(witness->socket);
    if (witness->process < 0) return;
    kill(witness->process, SIGKILL);
    waitpid(witness->process, NULL, 0);
}
