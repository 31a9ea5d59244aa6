/* Two tables from outside the project: insertions with their checksums, and every narrow code. */
#include "suites.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_CASES = 125, LINE = 256, MOST_WORDS = 24 };

struct table {
    FILE *file;
    int line, count, next; /* the line's number, its count of words, and the next to be read */
    bool is_malformed;
    char text[LINE], *words[MOST_WORDS];
};

static bool read_line(struct table *table) {
    if (table->is_malformed || !fgets(table->text, LINE, table->file)) return false;
    table->line++;
    table->count = table->next = 0;
    char *rest = table->text;
    for (char *word; table->count < MOST_WORDS && (word = strtok_r(rest, " \t\r\n", &rest));)
        table->words[table->count++] = word;
    return true;
}

static bool open_table(struct trial *t, struct table *table, const char *name) {
    char path[4096];
    const char *folder = getenv("TESSERA_TILE_TABLES");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : TILE_TABLES, name);
    *table = (struct table){.file = fopen(path, "r")};
    if (table->file) {
        read_line(table); /* the heading */
        return true;
    }
    if (errno != ENOENT) return reject(t, "cannot read %s: %s", path, strerror(errno));
    fprintf(stderr, "skipped: there is no %s\n", path);
    t->left_out = t->lacks_table = true;
    return false;
}

/* Whether the line has been understood, to its end. */
static bool ends_well(struct trial *t, struct table *table) {
    table->is_malformed |= table->next != table->count;
    return !table->is_malformed || reject(t, "line %d of the table is malformed", table->line);
}

static const char *next_word(struct table *table) {
    table->is_malformed |= table->next == table->count;
    return table->is_malformed ? "" : table->words[table->next++];
}

static bool next_is(struct table *table, const char *word) {
    const bool found = table->next < table->count && strcmp(table->words[table->next], word) == 0;
    table->next += found;
    return found;
}

static int64_t next_number(struct table *table, int base, int64_t most) {
    char *end = NULL;
    const int64_t number = strtoll(next_word(table), &end, base);
    table->is_malformed |= *end || number < 0 || number > most;
    return table->is_malformed ? 0 : number;
}

static int64_t next_size(struct table *table) { return next_number(table, 10, 4096); }

static tsr_type next_type(struct table *table) {
    for (tsr_type type = 0; type <= TSR_E1M2; type++)
        if (next_is(table, ref_formats[type].name)) return type;
    table->is_malformed = true;
    return TSR_F32;
}

/* ---- Insertions ---- */

static struct matrix next_matrix(struct trial *t, struct table *table, tsr_type type, int buffer) {
    struct matrix m = {.tile.type = type};
    while (m.tile.layout < TSR_ZZ2 && !next_is(table, ref_tile_layout_names[m.tile.layout]))
        m.tile.layout++;
    table->is_malformed |= m.tile.layout == TSR_ZZ2 && !next_is(table, "ZZ2");
    m.rows = m.tile.rows = next_size(table);
    m.cols = m.tile.cols = next_size(table);
    m.tile.pitch = next_size(table);
    table->is_malformed |= m.tile.pitch < ref_least_pitch(&m.tile);
    const int64_t bytes = ref_tile_bytes(&m.tile);
    uint8_t *data = m.tile.data = trial_allocate(t, bytes, 1);
    for (int64_t b = 0; b < bytes; b++) data[b] = (b * b / 7 + 31 * b + 101 * buffer) % 251;
    return m;
}

/* f16 numbers, ((down i + across j) mod modulus) less half of the modulus. */
static struct matrix pattern(struct trial *t, int64_t rows, int64_t cols, int down, int across,
                             int modulus) {
    const struct matrix m = draw_matrix(t, TSR_F16, rows, cols, false);
    for (int64_t at = 0; at < rows * cols; at++) {
        const int64_t i = at / cols, j = at % cols;
        const int64_t value = (down * i + across * j) % modulus - modulus / 2;
        set_code(&m, i, j, ref_code_of_value(TSR_F16, (double)value, TSR_OVERFLOW_TO_INF));
    }
    return m;
}

static struct tile_call next_source(struct trial *t, struct table *table, struct matrix to,
                                    int buffer) {
    struct tile_call call = {.routine = INSERT, .alpha = 1, .threads = 2};
    if (next_is(table, "PRODUCT")) {
        call.routine = MATMUL;
        to.rows = next_size(table);
        to.cols = next_size(table);
        const int64_t k = next_size(table);
        call.operand[SRC] = pattern(t, to.rows, k, 1, 2, 7);
        call.operand[FACTOR_B] = pattern(t, k, to.cols, 3, 1, 5);
    } else {
        call.operand[SRC] = next_matrix(t, table, to.tile.type, buffer);
        to.rows = call.operand[SRC].rows;
        to.cols = call.operand[SRC].cols;
    }
    to.row = next_number(table, 10, to.tile.rows - to.rows);
    to.col = next_number(table, 10, to.tile.cols - to.cols);
    call.operand[DST] = to;
    return call;
}

static uint32_t crc32_of(const uint8_t *bytes, int64_t count) {
    uint32_t crc = UINT32_MAX;
    for (int64_t at = 0; at < count; at++) {
        crc ^= bytes[at];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

static bool check_insertion(struct trial *t, struct table *table) {
    table->is_malformed |= next_size(table) != table->line - 1;
    const struct matrix to = next_matrix(t, table, next_type(table), 0);
    struct tile_call calls[2];
    int count = 0;
    for (int buffer = 1; buffer <= 2; buffer++)
        if (!next_is(table, "-")) calls[count++] = next_source(t, table, to, buffer);
    const uint32_t expected = next_number(table, 16, UINT32_MAX);
    if (!ends_well(t, table)) return false;
    for (int i = 0; i < count; i++) run_call(t, &calls[i]);
    const uint32_t crc = crc32_of(to.tile.data, ref_tile_bytes(&to.tile));
    if (crc != expected) reject(t, "the checksum is %08x, must be %08x", crc, expected);
    return !*t->problem || add_to_problem(t, ", in case %d", table->line - 1);
}

void try_table_of_cases(struct trial *t) {
    struct table table;
    if (!open_table(t, &table, "tile-cases.tsv")) return;
    int held = 0;
    for (; read_line(&table) && check_insertion(t, &table); held++) free_trial_memory(t);
    fclose(table.file);
    if (held < LEAST_CASES) reject(t, "the table has %d cases, must have %d", held, LEAST_CASES);
    fprintf(stderr, "%d cases of tile-cases.tsv hold\n", held);
}

/* ---- Codes ---- */

/* The library, and the model too, must take each code to its value and each value to its code. */
static bool check_format(struct trial *t, tsr_type type, const double *values) {
    const int64_t count = 1 << ref_formats[type].bits;
    const struct matrix codes = draw_matrix(t, type, 1, count, false);
    const struct matrix floats = draw_matrix(t, TSR_F32, 1, count, false);
    for (int64_t code = 0; code < count; code++) set_code(&codes, 0, code, code);
    struct tile_call call = draw_call(t, INSERT);
    call.operand[DST] = floats;
    call.operand[SRC] = codes;
    bool right = check_move(t, &call);
    for (int64_t code = 0; code < count && right; code++)
        right = expect_code(t, &floats, 0, code,
                            ref_code_of_value(TSR_F32, values[code], call.overflow));
    return right;
}

void try_table_of_formats(struct trial *t) {
    struct table table;
    if (!open_table(t, &table, "formats.tsv")) return;
    double(*values)[256] = trial_allocate(t, REF_FORMATS, sizeof *values);
    int counts[REF_FORMATS] = {0}, held = 0;
    while (read_line(&table)) {
        const tsr_type type = next_type(&table);
        const int64_t code = next_number(&table, 16, 255);
        char *end = NULL;
        values[type][code] = strtod(next_word(&table), &end);
        table.is_malformed |= *end || code != counts[type]++;
        ends_well(t, &table);
    }
    fclose(table.file);
    for (tsr_type type = TSR_E4M3; type <= TSR_E1M2 && !*t->problem; type++) {
        if (counts[type] != 1 << ref_formats[type].bits)
            reject(t, "the table has %d codes of %s, must have all", counts[type],
                   ref_formats[type].name);
        else if (check_format(t, type, values[type]))
            held += counts[type];
    }
    fprintf(stderr, "%d codes of formats.tsv hold\n", held);
}
