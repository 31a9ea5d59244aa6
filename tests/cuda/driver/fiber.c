/* swapcontext would make a system call at each switch, and a test makes a billion of them. */
#include "fiber.h"

#include "harness/must.h"

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>

/* The sanitizers write their reports on these stacks too. */
enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10 };

/* Pushes the registers that a callee must keep, and pops them from the other stack. The frame is
 * FRAME_WORDS long. A new one holds start() and the argument that it gets. */
__attribute__((visibility("hidden"))) void switch_stacks(void **from, void *to);

#if defined __x86_64__
enum { FRAME_WORDS = 8, ARGUMENT_WORD = 0, RETURN_WORD = 6 };
__asm__(".pushsection .text\n"
        "switch_stacks:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "mov %r15, %rdi; ret\n"
        ".popsection");
#elif defined __aarch64__
enum { FRAME_WORDS = 20, ARGUMENT_WORD = 0, RETURN_WORD = 11 };
__asm__(".pushsection .text\n"
        ".balign 4\n"
        "switch_stacks:\n"
        "stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"
        "stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"
        "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
        "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
        "mov x2, sp; str x2, [x0]; mov sp, x1\n"
        "ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"
        "ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"
        "ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]\n"
        "ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x19, x20, [sp], 160\n"
        "mov x0, x19; ret\n"
        ".popsection");
#else
#error "fibers exist for x86-64 and AArch64"
#endif

static struct fiber *just_left;

/* This is also how the bounds of the host thread's stack become known. */
static void arrive(void *sanitizer_state) {
    __sanitizer_finish_switch_fiber(sanitizer_state, &just_left->stack, &just_left->stack_bytes);
}

static void start(void (*body)(void)) {
    arrive(NULL);
    body();
    abort();
}

void fiber_create(struct fiber *fiber, void (*body)(void)) {
    static unsigned created;
    char *mapping = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, GUARD_BYTES, PROT_NONE) != 0) give_up("mmap");
    char *stack = mapping + GUARD_BYTES;
    /* Tops at the same place in their pages would all fall into a few cache sets. */
    uintptr_t *frame = (uintptr_t *)(stack + STACK_BYTES - created++ % 64 * 320) - FRAME_WORDS;
    frame[ARGUMENT_WORD] = (uintptr_t)body;
    frame[RETURN_WORD] = (uintptr_t)start;
    *fiber = (struct fiber){.stack_pointer = frame, .stack = stack, .stack_bytes = STACK_BYTES};
}

void fiber_switch(struct fiber *from, struct fiber *to) {
    just_left = from;
    __sanitizer_start_switch_fiber(&from->sanitizer_state, to->stack, to->stack_bytes);
    switch_stacks(&from->stack_pointer, to->stack_pointer);
    arrive(from->sanitizer_state);
}
