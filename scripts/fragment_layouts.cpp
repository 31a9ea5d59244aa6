// A kernel and the stand-in driver could share a misreading of the PTX manual. So this program
// compares the stand-in's layouts, and the kernels' descriptors, with CuTe's, element by element.
#include <cstdio>

#include "cuda/kernels/tile/descriptors.cuh"
#include "fragment_layouts.h"

#include <cute/tensor.hpp>

#include <cute/atom/copy_traits_sm75.hpp>
#include <cute/atom/mma_traits_sm80.hpp>
#include <cute/atom/mma_traits_sm90.hpp>
#include <cute/atom/mma_traits_sm90_gmma.hpp>

using namespace cute;
namespace gmma = SM90::GMMA;

static long compared, differing;

static void compare(const char *what, long ours, long theirs) {
    compared++;
    if (ours == theirs) return;
    if (differing++ < 10) std::printf("%s: %ld here, but %ld in CuTe\n", what, ours, theirs);
}

// A layout takes a thread and a value to an index, which counts down the columns of a matrix.
template <class Layout, class Index> static void compare_fragment(const char *what, Index ours) {
    for (int thread = 0; thread < size<0>(Layout{}); thread++)
        for (int value = 0; value < size<1>(Layout{}); value++)
            compare(what, ours(thread, value), Layout{}(thread, value));
}

static int by_columns(cell at, int rows) { return at.row + rows * at.column; }

// CuTe has the right matrix as its transpose.
template <class Instruction> static void compare_mma(const char *what, int per_register) {
    using traits = MMA_Traits<Instruction>;
    const int rows = size<0>(typename traits::Shape_MNK{});
    const int columns = size<1>(typename traits::Shape_MNK{});
    compare_fragment<typename traits::ALayout>(what, [=](int lane, int element) {
        return by_columns(cell_of_left(lane, element, per_register), rows);
    });
    compare_fragment<typename traits::BLayout>(what, [=](int lane, int element) {
        const cell at = cell_of_right(lane, element, per_register);
        return by_columns({at.column, at.row}, columns);
    });
    compare_fragment<typename traits::CLayout>(
        what, [=](int lane, int element) { return by_columns(cell_of_sum(lane, element), rows); });
}

// Both layouts number bits. One is by the lane that names a row, and one by the lane that gets it.
template <class Instruction> static void compare_ldmatrix(const char *what, bool transposed) {
    using traits = Copy_Traits<Instruction>;
    compare_fragment<typename traits::DstLayout>(what, [=](int lane, int bit) {
        const cell at = cell_of_loaded(lane, bit / 16 % 2, transposed);
        return typename traits::SrcLayout{}(bit / 32 * 8 + at.row, at.column * 16 + bit % 16);
    });
}

template <class Instruction> static void compare_group_sums(const char *what) {
    compare_fragment<typename MMA_Traits<Instruction>::CLayout>(what, [](int thread, int element) {
        return by_columns(cell_of_group_sum(thread, element), 64);
    });
}

// A slice of 256 rows and 64 terms of 16 bits, whose lines of `width` bytes follow each other.
template <gmma::Major major, class Atom> static void compare_slice(const char *what, int width) {
    constexpr bool transposed = major == gmma::Major::MN;
    using order = std::conditional_t<transposed, Step<_2, _1>, Step<_1, _2>>;
    alignas(1024) static half_t memory[256 * 64];
    auto slice =
        make_tensor(make_smem_ptr(memory), tile_to_shape(Atom{}, Shape<_256, _64>{}, order{}));
    auto steps = flat_divide(slice, Shape<_256, _16>{});
    const GmmaDescriptor theirs = gmma::make_gmma_desc<major>(steps(_, _, 0, 0));

    const GmmaDescriptor ours = descriptor_of(0, width, transposed ? 64 : 256);
    compare(what, ours.bitfield.layout_type_, theirs.bitfield.layout_type_);
    compare(what, ours.bitfield.stride_byte_offset_, theirs.bitfield.stride_byte_offset_);
    if (transposed)
        compare(what, ours.bitfield.leading_byte_offset_, theirs.bitfield.leading_byte_offset_);

    auto byte_at = [&](int row, int term) { return (char *)&slice(row, term) - (char *)memory; };
    for (int first = 0; first < 64; first += 16) {
        const described_matrix matrix = {
            unsigned(byte_at(0, first)), theirs.bitfield.leading_byte_offset_ * 16U,
            theirs.bitfield.stride_byte_offset_ * 16U, unsigned(width)};
        for (int row = 0; row < 256; row++)
            for (int term = 0; term < 16; term++)
                compare(what, address_in_matrix(matrix, transposed, row, 2 * term),
                        byte_at(row, first + term));
    }
}

int main() {
    compare_mma<SM80_16x8x16_F32F16F16F32_TN>("mma.sync in f16", 2);
    compare_mma<SM80_16x8x16_F32BF16BF16F32_TN>("mma.sync in bf16", 2);
    compare_mma<SM80_16x8x32_S32S8S8S32_TN>("mma.sync in i8", 4);
    compare_mma<SM80_8x8x4_F64F64F64F64_TN>("mma.sync in f64, with 8 rows", 1);
    compare_mma<SM90_16x8x4_F64F64F64F64_TN>("mma.sync in f64, with 4 terms", 1);
    compare_mma<SM90_16x8x8_F64F64F64F64_TN>("mma.sync in f64, with 8 terms", 1);

    compare_ldmatrix<SM75_U32x2_LDSM_N>("ldmatrix of 2", false);
    compare_ldmatrix<SM75_U32x4_LDSM_N>("ldmatrix of 4", false);
    compare_ldmatrix<SM75_U16x4_LDSM_T>("ldmatrix of 2, transposed", true);
    compare_ldmatrix<SM75_U16x8_LDSM_T>("ldmatrix of 4, transposed", true);

    constexpr gmma::Major plain = gmma::Major::K;
    constexpr gmma::Major transposed = gmma::Major::MN;
    compare_group_sums<SM90_64x64x16_F32F16F16_SS<plain, plain>>("wgmma of 64 columns");
    compare_group_sums<SM90_64x128x32_S32S8S8_SS_TN>("wgmma of 128 columns");
    compare_group_sums<SM90_64x192x16_F32BF16BF16_SS<plain, transposed>>("wgmma of 192 columns");
    compare_group_sums<SM90_64x256x16_F32F16F16_SS<transposed, plain>>("wgmma of 256 columns");

    compare_slice<plain, gmma::Layout_K_SW128_Atom<half_t>>("a slice", 128);
    compare_slice<plain, gmma::Layout_K_SW32_Atom<half_t>>("a slice in strips", 32);
    compare_slice<transposed, gmma::Layout_MN_SW128_Atom<half_t>>("a transposed slice", 128);
    compare_slice<transposed, gmma::Layout_MN_SW32_Atom<half_t>>("transposed strips", 32);

    std::printf("%ld of %ld places differ from CuTe's\n", differing, compared);
    return differing > 0;
}
