/* tessera._core: the routines, with their signatures and help. */
#include "call.h"

enum {
    HALF = 1 << LOWER,
    OP = 1 << TRANS,
    TRIANGLE = HALF | OP | 1 << UNIT_DIAGONAL,
};

// clang-format off
#define ENTRANCE(name, ...)                                                                        \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *const *values, Py_ssize_t count,  \
                          PyObject *keywords) {                                                    \
        return call(&(signature){#name, __VA_ARGS__}, values, count, keywords);                    \
    }

ENTRANCE(gemv, GEMV, 1 << X | OP)
ENTRANCE(symv, SYMV, 1 << X | HALF)
ENTRANCE(hemv, HEMV, 1 << X | HALF)
ENTRANCE(trmv, TRMV, 1 << X | TRIANGLE)
ENTRANCE(tbmv, TBMV, 1 << X | TRIANGLE)
ENTRANCE(gemm, GEMM, 1 << B)
ENTRANCE(symm, SYMM, 1 << B | 1 << SIDE | HALF)
ENTRANCE(hemm, HEMM, 1 << B | 1 << SIDE | HALF)
ENTRANCE(trsm, TRSM, 1 << B | 1 << SIDE | TRIANGLE)
ENTRANCE(syrk, SYRK, HALF | OP)
ENTRANCE(herk, HERK, HALF | OP)

#define ROUTINE(name, parameters, help)                                                            \
    {#name, (PyCFunction)(void (*)(void))(name), METH_FASTCALL | METH_KEYWORDS,                    \
     #name "(" parameters ", alpha=1, beta=0, out=None, stream=None)\n--\n\n" help "\n\n"          \
     "Returns alpha times that. Given out, it adds beta * out, and stores and returns out.\n"      \
     "stream is for CUDA tensors, and by default their library's current one."}
#define OF_TRIANGLE "lower=True, trans='N', unit_diagonal=False"
#define ABOUT_OP "\nop(A) is A, its transpose if trans is 'T', or its conjugate transpose if 'C'."
#define ABOUT_HALF "\nOnly the lower half of a is read, or the upper one if lower is False."
#define ABOUT_UPDATE "\nThe other half of out keeps its values, and that of a new result is zero."

static PyMethodDef routines[] = {
    ROUTINE(gemv, "a, x, *, trans='N'", "op(A) @ x." ABOUT_OP),
    ROUTINE(symv, "a, x, *, lower=True", "A @ x, with A symmetric." ABOUT_HALF),
    ROUTINE(hemv, "a, x, *, lower=True", "A @ x, with A Hermitian." ABOUT_HALF),
    ROUTINE(trmv, "a, x, *, " OF_TRIANGLE, "op(A) @ x, with A triangular." ABOUT_HALF ABOUT_OP),
    ROUTINE(tbmv, "a, x, *, " OF_TRIANGLE,
            "op(A) @ x, with A a triangular band of k diagonals beside the main one.\n"
            "a has shape (k + 1, n): A[i, j] is a[i - j, j] if lower, else a[k + i - j, j].\n"
            "In Fortran order that is the BLAS's band storage, and in C order diagonal-major."
            ABOUT_OP),
    ROUTINE(gemm, "a, b, *", "a @ b, with NumPy's rules for vectors and stacks."),
    ROUTINE(symm, "a, b, *, lower=True, side='left'",
            "A @ b, or b @ A if side is 'right', with A symmetric." ABOUT_HALF),
    ROUTINE(hemm, "a, b, *, lower=True, side='left'",
            "A @ b, or b @ A if side is 'right', with A Hermitian." ABOUT_HALF),
    ROUTINE(trsm, "a, b, *, side='left', " OF_TRIANGLE,
            "inv(op(A)) @ b, or b @ inv(op(A)) if side is 'right', with A triangular."
            ABOUT_HALF ABOUT_OP),
    ROUTINE(syrk, "a, *, lower=True, trans='N'",
            "One half of a @ a.T, or of a.T @ a if trans is 'T'." ABOUT_UPDATE),
    ROUTINE(herk, "a, *, lower=True, trans='N'",
            "One half of a @ a.conj().T, or of a.conj().T @ a if trans is 'C'." ABOUT_UPDATE),
    {0},
};
// clang-format on

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tessera._core", .m_size = -1,
                                     .m_methods = routines};
    PyObject *numpy = PyImport_ImportModule("numpy");
    bool prepared = numpy && prepare_arguments(numpy) && prepare_arrays(numpy);
    Py_XDECREF(numpy);
    PyObject *module = prepared ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddFunctions(module, dlpack_functions) < 0 ||
                   PyModule_AddFunctions(module, memory_functions) < 0 ||
                   PyModule_AddFunctions(module, rounding_functions) < 0 ||
                   PyModule_AddFunctions(module, tile_functions) < 0 ||
                   PyModule_AddStringConstant(module, "version", tsr_version()) < 0))
        Py_CLEAR(module);
    return module;
}
