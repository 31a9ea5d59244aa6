/* The lists of shapes that the tests of levels 2 and 3 draw their cases from. */
#pragma once

#include "draw.h"
#include "selection.h"

/* Null past the last. */
const char *matrix_suite_name(int64_t suite);

typedef void case_visitor(const struct test_case *c, void *context);

void for_each_case(const struct selection *selection, case_visitor *visit, void *context);
/* The same for one suite, whichever the selection names. */
void for_each_case_of_suite(const struct selection *selection, int64_t suite, case_visitor *visit,
                            void *context);
