/* The kernels of the batched factorisations. Each is compiled twice, for members that are staged in
 * shared memory and for those that are too large (members.cuh). A crew (crews.cuh) takes a member,
 * and each method ends with the crew having met, so that any thread may deliver any element. */
#pragma once

#include "cuda/kernels/factor/cholesky.cuh"
#include "cuda/kernels/factor/least_squares.cuh"
#include "cuda/kernels/factor/lu.cuh"
#include "cuda/kernels/factor/members.cuh"

/* Three blocks leave a thread 80 registers, which are too few for 64-bit places or for z. */
#if IS_STAGED
#define FACTOR_KERNEL(name) KERNEL(name##_staged, factor_arguments, SCALAR_BYTES == 16 ? 2 : 3)
#else
#define FACTOR_KERNEL(name) KERNEL(name##_large, factor_arguments, SCALAR_BYTES == 16 ? 1 : 2)
#endif

DEVICE square_half stored_half(const factor_arguments *p) {
    return p->lower ? LOWER_HALF : UPPER_HALF;
}

FACTOR_KERNEL(getrf) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, BOTH_HALVES, &p, w);
        await_fetches(w);
        int32_t info = factor_lu(w.team, w.m, w.n, w.a, w.pivots);
        move_a(DELIVER, BOTH_HALVES, &p, w);
        move_pivots(DELIVER, &p, w);
        finish_member(&p, w, info);
    }
}

FACTOR_KERNEL(getrs) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, BOTH_HALVES, &p, w);
        move_pivots(FETCH, &p, w);
        move_b(FETCH, &p, w);
        await_fetches(w);
        sheet op_a = conjugated_sheet_if(p.conjugated, transposed_if(p.transposed, w.a));
        solve_lu(w.team, w.n, w.sides, op_a, w.pivots, w.b, false);
        move_b(DELIVER, &p, w);
        finish_member(&p, w, 0);
    }
}

FACTOR_KERNEL(getri) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, BOTH_HALVES, &p, w);
        move_pivots(FETCH, &p, w);
        await_fetches(w);
        int32_t info = invert_lu(w.team, w.n, w.a, w.pivots, w.b);
        move_b(DELIVER, &p, w);
        finish_member(&p, w, info);
    }
}

FACTOR_KERNEL(potrf) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, stored_half(&p), &p, w);
        await_fetches(w);
        int32_t info = factor_cholesky(w.team, w.n, transposed_if(!p.lower, w.a));
        move_a(DELIVER, stored_half(&p), &p, w);
        finish_member(&p, w, info);
    }
}

FACTOR_KERNEL(potrs) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, stored_half(&p), &p, w);
        move_b(FETCH, &p, w);
        await_fetches(w);
        solve_cholesky(w.team, w.n, w.sides, adjoint_if(!p.lower, w.a), w.b);
        move_b(DELIVER, &p, w);
        finish_member(&p, w, 0);
    }
}

FACTOR_KERNEL(geqrf) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, BOTH_HALVES, &p, w);
        await_fetches(w);
        factor_qr(w.team, w.m, w.n, w.a, w.tau);
        move_a(DELIVER, BOTH_HALVES, &p, w);
        deliver_tau(&p, w);
        finish_member(&p, w, 0);
    }
}

FACTOR_KERNEL(gels) {
    EACH_ITEM (p) {
        member w = member_of_item(&p, item);
        move_a(FETCH, BOTH_HALVES, &p, w);
        move_b(FETCH, &p, w);
        await_fetches(w);
        int32_t info =
            solve_least_squares(w.team, w.m, w.n, w.sides, w.a, p.transposed, w.tau, w.b);
        move_a(DELIVER, BOTH_HALVES, &p, w);
        move_b(DELIVER, &p, w);
        finish_member(&p, w, info);
    }
}
