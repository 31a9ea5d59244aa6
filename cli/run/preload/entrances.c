/* The exported symbols. Each finds its caller's site and jumps on, with the arguments and the
 * return address untouched. The site goes along as a third floating-point argument: no routine has
 * one. */
#include "routines.h"
#include "sites.h"

#include <stddef.h>

_Static_assert(BLAS_ROUTINE_COUNT <= (1 << SYMBOL_BITS) / SPELLING_COUNT, "a key has no room");
_Static_assert(offsetof(struct site, key) == 8 && offsetof(struct site, jump) == 16, "see FORWARD");

#define QUOTED(text) #text
#define TEXT(macro) QUOTED(macro)

// clang-format off
#if defined __x86_64__
#define ENTER \
    "   endbr64\n" \
    "   mov $.Lsymbol, %r11d\n" \
    "   jmp forward\n"
#define FORWARD \
    "   mov (%rsp), %rax\n" \
    "   mov %rax, %r10\n" \
    "   shl $" TEXT(SYMBOL_BITS) ", %r10\n" \
    "   or %r10, %r11\n" \
    "   and $" TEXT(LIST_MASK) ", %eax\n" \
    "   lea site_lists(%rip), %r10\n" \
    "   lea (%r10, %rax, 8), %rax\n" \
    "1: mov (%rax), %rax\n" \
    "   test %rax, %rax\n" \
    "   jz 3f\n" \
    "   cmp 8(%rax), %r11\n" \
    "   jne 1b\n" \
    "2: movq %rax, %xmm2\n" \
    "   jmp *16(%rax)\n" \
    "3: sub $72, %rsp\n" \
    "   .cfi_adjust_cfa_offset 72\n" \
    "   mov %rdi, (%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp)\n" \
    "   mov %r8, 32(%rsp); mov %r9, 40(%rsp); movq %xmm0, 48(%rsp); movq %xmm1, 56(%rsp)\n" \
    "   mov %r11, %rdi\n" \
    "   mov 72(%rsp), %rsi\n" \
    "   call add_site\n" \
    "   mov (%rsp), %rdi; mov 8(%rsp), %rsi; mov 16(%rsp), %rdx; mov 24(%rsp), %rcx\n" \
    "   mov 32(%rsp), %r8; mov 40(%rsp), %r9; movq 48(%rsp), %xmm0; movq 56(%rsp), %xmm1\n" \
    "   add $72, %rsp\n" \
    "   .cfi_adjust_cfa_offset -72\n" \
    "   jmp 2b\n"
#elif defined __aarch64__
#define ENTER \
    "   hint 34\n" /* bti c */ \
    "   mov x9, .Lsymbol\n" \
    "   b forward\n"
#define FORWARD \
    "   orr x9, x9, x30, lsl " TEXT(SYMBOL_BITS) "\n" \
    "   and x10, x30, " TEXT(LIST_MASK) "\n" \
    "   adrp x11, site_lists\n" \
    "   add x11, x11, :lo12:site_lists\n" \
    "   add x11, x11, x10, lsl 3\n" \
    "1: ldr x11, [x11]\n" \
    "   cbz x11, 3f\n" \
    "   ldr x10, [x11, 8]\n" \
    "   cmp x9, x10\n" \
    "   b.ne 1b\n" \
    "2: fmov d2, x11\n" \
    "   ldr x16, [x11, 16]\n" \
    "   br x16\n" \
    "3: stp x29, x30, [sp, -96]!\n" \
    "   .cfi_adjust_cfa_offset 96; .cfi_rel_offset x30, 8\n" \
    "   stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]\n" \
    "   stp x6, x7, [sp, 64]; stp d0, d1, [sp, 80]\n" \
    "   mov x0, x9\n" \
    "   mov x1, x30\n" \
    "   bl add_site\n" \
    "   mov x11, x0\n" \
    "   ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]\n" \
    "   ldp x6, x7, [sp, 64]; ldp d0, d1, [sp, 80]\n" \
    "   ldp x29, x30, [sp], 96\n" \
    "   .cfi_adjust_cfa_offset -96; .cfi_restore x30\n" \
    "   b 2b\n"
#endif

#define SPELL(prefix, suffix, interface, width) \
    "entrance " prefix "\\name\\()" suffix ", .L\\interfaces&.L" #interface "\n"
#define DEFINE(name, interfaces, ...) "entrances " #name ", " #interfaces "\n"

__asm__(
    ".set .LFORTRAN, 1; .set .LCBLAS, 2; .set .LBOTH, 3; .set .Lsymbol, 0\n"
    ".macro entrance symbol, exists\n"
    "   .if \\exists\n"
    "   .balign 16\n"
    "   .globl \\symbol\n"
    "   .type \\symbol, %function\n"
    "\\symbol:\n"
        ENTER
    "   .size \\symbol, . - \\symbol\n"
    "   .endif\n"
    "   .set .Lsymbol, .Lsymbol + 1\n"
    ".endm\n"
    ".macro entrances name, interfaces\n"
        EACH_SPELLING(SPELL)
    ".endm\n"

    ".pushsection .text\n"
    ".cfi_startproc\n"
    EACH_ROUTINE(DEFINE)
    ".balign 64\n"
    "forward:\n"
        FORWARD
    ".cfi_endproc\n"
    ".popsection\n");
// clang-format on
