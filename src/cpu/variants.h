/* Choosing a family's kernels. A variant is one family compiled for one instruction set, and ends
 * in a table (kernel/family.h). Each family takes the best of its own variants that the processor
 * and TESSERA_ISA allow.
 *
 * KERNEL_FAMILY(FAMILY) defines three functions that return a table:
 *
 *     active_FAMILY()     that of the best variant
 *     loaded_FAMILY()     the same, for a caller that has seen that the settings are loaded
 *     narrower_FAMILY()   the best with registers of half the width, where the instruction set has
 *                         such a relative. It gives the same bits.
 *
 * Such a family has the sets that every family has. One with more lists those in a macro, with the
 * first columns of runtime/isa.h:
 *
 *     #define MORE_VARIANTS(_, family) _(family, avx512vnni, ON_X86)
 *     KERNEL_FAMILY_WITH(my_kernels, MORE_VARIANTS) */
#pragma once

#include "core/scalar.h"
#include "runtime/settings.h"

/* `variants` is a constant. Most families have just the common sets, whose best is known already,
 * and that spares a short call the search. */
INLINE isa_id best_variant(const settings *s, isa_set variants) {
    return variants == COMMON_ISAS ? s->common_isa : best_isa(s->allowed_isas & variants);
}

/* Few families use all three of their functions. */
#define CHOOSER INLINE __attribute__((unused))

/* NOLINTBEGIN(bugprone-macro-parentheses): these make declarations and designators */
#define VARIANT_TABLE(family, name) PASTE(TYPED(family), _, name, )
#define DECLARE_VARIANT(family, name, built, ...)                                                  \
    built(extern __attribute__((visibility("hidden"))) const family VARIANT_TABLE(family, name);)
#define LIST_VARIANT(family, name, built, ...) built([ISA_##name] = &VARIANT_TABLE(family, name), )

#define KERNEL_FAMILY_WITH(family, MORE)                                                           \
    EACH_ISA(DECLARE_VARIANT, family)                                                              \
    MORE(DECLARE_VARIANT, family)                                                                  \
    static const family *const family##_by_isa[ISA_COUNT] = {EACH_ISA(LIST_VARIANT, family)        \
                                                                 MORE(LIST_VARIANT, family)};      \
    enum { family##_variants = COMMON_ISAS MORE(OR_ISA_BIT, family) };                             \
    CHOOSER const family *active_##family(void) {                                                  \
        return family##_by_isa[best_variant(process_settings(), family##_variants)];               \
    }                                                                                              \
    CHOOSER const family *loaded_##family(void) {                                                  \
        return family##_by_isa[best_variant(&tsri_settings, family##_variants)];                   \
    }                                                                                              \
    CHOOSER const family *narrower_##family(void) {                                                \
        return family##_by_isa[best_isa(process_settings()->narrower_isas & family##_variants)];   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define NO_MORE_VARIANTS(_, family)
#define KERNEL_FAMILY(family) KERNEL_FAMILY_WITH(family, NO_MORE_VARIANTS)
