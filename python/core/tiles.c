/* The calls of tile.h, with each tile as a tuple of its members. */
#include "call.h"

/* None gives a tile of zeros, which or_null tells from block scales by its type. */
static int to_tile(PyObject *object, tsr_tile *t) {
    int type = 0, layout = 0;
    long long rows = 0, cols = 0, pitch = 0;
    void *data = NULL;
    if (object != Py_None && !PyArg_ParseTuple(object, "O&iiLLL", to_address, &data, &type, &layout,
                                               &rows, &cols, &pitch))
        return false;
    *t = (tsr_tile){data, type, layout, rows, cols, pitch};
    return true;
}

static const tsr_tile *or_null(const tsr_tile *scales) {
    return scales->type == TSR_E8M0 ? scales : NULL;
}

static PyObject *tile_size(PyObject *Py_UNUSED(module), PyObject *values) {
    tsr_tile t;
    if (!PyArg_ParseTuple(values, "O&", to_tile, &t)) return NULL;
    bool is_blocked = t.layout != TSR_ND && t.layout != TSR_DN;
    t.pitch =
        tsr_tile_pitch(t.layout, t.rows, t.cols, is_blocked ? TSR_PITCH_COMPACT : TSR_PITCH_TIGHT);
    int64_t bytes = t.pitch < 0 ? -1 : tsr_tile_bytes(&t);
    if (bytes >= 0) return Py_BuildValue("LL", (long long)t.pitch, (long long)bytes);
    PyErr_SetString(PyExc_ValueError, tsr_last_error());
    return NULL;
}

static PyObject *tile_bytes(PyObject *Py_UNUSED(module), PyObject *values) {
    tsr_tile t;
    if (!PyArg_ParseTuple(values, "O&", to_tile, &t)) return NULL;
    int64_t bytes = tsr_tile_bytes(&t);
    if (bytes >= 0) return PyLong_FromLongLong(bytes);
    PyErr_SetString(PyExc_ValueError, tsr_last_error());
    return NULL;
}

static PyObject *tile_clear(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    tsr_tile t;
    if (!PyArg_ParseTuple(values, "O&O&", to_place, &where, to_tile, &t)) return NULL;
    job j;
    begin_job(&j, where);
    RUN(&j, tsr_tile_fill, &t, 0, TSR_FILL_BUFFER);
    return end_job(&j);
}

static PyObject *tile_move(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    tsr_tile dst, src;
    long long row = 0, col = 0;
    int inserts = 0, saturates = 0;
    if (!PyArg_ParseTuple(values, "O&O&O&LLpp", to_place, &where, to_tile, &dst, to_tile, &src,
                          &row, &col, &inserts, &saturates))
        return NULL;
    job j;
    begin_job(&j, where);
    if (inserts)
        RUN(&j, tsr_tile_insert, &dst, row, col, &src, saturates);
    else
        RUN(&j, tsr_tile_extract, &dst, &src, row, col, saturates);
    return end_job(&j);
}

static PyObject *tile_scale(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    tsr_tile dst, src, scales;
    int along_columns = 0, quantizes = 0, rule = 0;
    if (!PyArg_ParseTuple(values, "O&O&O&O&ppp", to_place, &where, to_tile, &dst, to_tile, &src,
                          to_tile, &scales, &along_columns, &quantizes, &rule))
        return NULL;
    job j;
    begin_job(&j, where);
    if (quantizes)
        RUN(&j, tsr_tile_quantize, &dst, &scales, &src, along_columns, rule);
    else
        RUN(&j, tsr_tile_dequantize, &dst, &src, &scales, along_columns, rule);
    return end_job(&j);
}

static PyObject *tile_matmul(PyObject *Py_UNUSED(module), PyObject *values) {
    place where;
    tsr_tile c, a, b, a_scales, b_scales;
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    void *bias = NULL;
    int rectifies = 0;
    if (!PyArg_ParseTuple(values, "O&O&O&O&O&O&ffO&p", to_place, &where, to_tile, &c, to_tile, &a,
                          to_tile, &b, to_tile, &a_scales, to_tile, &b_scales, &options.alpha,
                          &options.beta, to_address, &bias, &rectifies))
        return NULL;
    options.a_scales = or_null(&a_scales);
    options.b_scales = or_null(&b_scales);
    options.bias = bias;
    options.activation = rectifies ? TSR_RELU : TSR_NO_ACTIVATION;
    job j;
    begin_job(&j, where);
    RUN(&j, tsr_tile_matmul, &c, &a, &b, &options);
    return end_job(&j);
}

static PyObject *multiply(const array *x, const tsr_tile *t, const tsr_tile *scales, bool is_left) {
    operand factor = operand_of(x);
    if (x->ndim == 1 && !is_left) factor = transposed(factor);
    const tsr_tile other = tile_of(factor), *a = is_left ? t : &other, *b = is_left ? &other : t;
    if (x->type != TSR_F32 || x->ndim == 0 || x->ndim > 2 || !is_plain(factor) ||
        a->cols != b->rows)
        Py_RETURN_NONE;

    array y; /* too large to clear */
    y.type = TSR_F32;
    y.ndim = x->ndim;
    y.axes[0].size = x->ndim == 1 && !is_left ? b->cols : a->rows;
    y.axes[1].size = b->cols;
    Py_buffer buffer = {0};
    PyObject *result = new_ndarray(&y, BY_ROWS), *done = NULL;
    if (result && take_ndarray(result, &y, &buffer)) {
        tsr_tile c = {y.data, TSR_F32, TSR_ND, a->rows, b->cols, b->cols};
        tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
        *(is_left ? &options.a_scales : &options.b_scales) = or_null(scales);
        job j;
        begin_job(&j, (place){.device = CPU});
        RUN(&j, tsr_tile_matmul, &c, a, b, &options);
        done = end_job(&j);
    }
    PyBuffer_Release(&buffer);
    if (!done) Py_CLEAR(result);
    Py_XDECREF(done);
    return result;
}

/* The usual `@`, whose checks in Python would take as long as a layer's weights take to read. */
static PyObject *tile_times_ndarray(PyObject *Py_UNUSED(module), PyObject *values) {
    tsr_tile t, scales;
    PyObject *object = NULL;
    int is_left = 0;
    if (!PyArg_ParseTuple(values, "O&O&Op", to_tile, &t, to_tile, &scales, &object, &is_left))
        return NULL;
    array x;
    Py_buffer buffer = {0};
    PyObject *result =
        take_ndarray(object, &x, &buffer) ? multiply(&x, &t, &scales, is_left) : Py_BuildValue("");
    PyBuffer_Release(&buffer);
    return result;
}

PyMethodDef tile_functions[] = {
    {"tile_size", tile_size, METH_VARARGS, NULL},
    {"tile_bytes", tile_bytes, METH_VARARGS, NULL},
    {"tile_clear", tile_clear, METH_VARARGS, NULL},
    {"tile_move", tile_move, METH_VARARGS, NULL},
    {"tile_scale", tile_scale, METH_VARARGS, NULL},
    {"tile_matmul", tile_matmul, METH_VARARGS, NULL},
    {"tile_times_ndarray", tile_times_ndarray, METH_VARARGS, NULL},
    {0},
};
