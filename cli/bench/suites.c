#include "suites.h"

#include <strings.h>

static const char quick[] = "sdot - 100\n"
                            "daxpy - 3000\n"
                            "dnrm2 - 3000\n"
                            "izamax - 1000\n"
                            "dgemv N 12 12\n"
                            "sgemv T 700 700\n"
                            "dgbmv N 50000 2\n"
                            "ssymv U 1200\n"
                            "zhemv U 300\n"
                            "dspmv L 500\n"
                            "strmv UTN 800\n"
                            "stbmv LNN 50000 2\n"
                            "dtrsv LNN 600\n"
                            "dtbsv UTN 50000 3\n"
                            "dger - 400 400\n"
                            "dsyr2 L 400\n"
                            "dgemm NN 8 8 8\n"
                            "sgemm NT 96 96 96\n"
                            "dgemm NN 320 320 320\n"
                            "sgemm TN 1500 4 1500\n"
                            "zgemm CN 128 128 128\n"
                            "ssymm LL 1200 8\n"
                            "dsyrk LN 400 100\n"
                            "dtrmm LUNN 256 256\n"
                            "dtrsm LLNU 48 48\n"
                            "dtrsm RUNN 1000 48\n";

static const char blas[] = "scopy - 5000\n"
                           "dswap - 3000\n"
                           "sdot - 80\n"
                           "ddot - 2500\n"
                           "zdotc - 1500\n"
                           "ddot - 5000000\n"
                           "daxpy - 2500\n"
                           "caxpy - 30000\n"
                           "dscal - 60000\n"
                           "drot - 1800\n"
                           "dnrm2 - 2500\n"
                           "sasum - 10000\n"
                           "idamax - 2500\n"
                           "dgemv N 10 10\n"
                           "dgemv T 72 72\n"
                           "sgemv N 1100 900\n"
                           "dgemv T 900 1100\n"
                           "dgemv N 80000 5\n"
                           "dgemv T 5 80000\n"
                           "zgemv C 450 450\n"
                           "dgbmv N 120000 1\n"
                           "sgbmv T 80000 6\n"
                           "dsymv L 900\n"
                           "zhemv U 600\n"
                           "dsbmv U 80000 3\n"
                           "sspmv U 1100\n"
                           "dtrmv UNN 900\n"
                           "stbmv LNN 120000 4\n"
                           "dtpmv LTN 900\n"
                           "dtrsv UNN 900\n"
                           "ctrsv LCN 500\n"
                           "dtbsv UTN 80000 5\n"
                           "dtpsv LNN 900\n"
                           "dger - 900 1100\n"
                           "zgerc - 300 300\n"
                           "ssyr U 700\n"
                           "dsyr2 U 900\n"
                           "zher2 L 300\n"
                           "dspr L 500\n"
                           "dgemm NN 5 5 5\n"
                           "dgemm NT 20 20 20\n"
                           "sgemm NN 72 72 72\n"
                           "dgemm TN 240 240 240\n"
                           "sgemm NN 1200 1200 1200\n"
                           "dgemm NT 1400 1400 1400\n"
                           "dgemm NT 1800 1800 48\n"
                           "sgemm TN 3072 4 3072\n"
                           "sgemm TN 640 2 640\n"
                           "dgemm TN 24 24 40000\n"
                           "cgemm NC 450 450 450\n"
                           "zgemm NN 450 450 450\n"
                           "dsymm LL 700 700\n"
                           "zhemm RU 300 300\n"
                           "dsyrk UT 900 256\n"
                           "zherk LN 400 128\n"
                           "dsyr2k UN 1200 32\n"
                           "dtrmm RUNN 900 900\n"
                           "dtrsm LLNU 40 40\n"
                           "dtrsm LUNN 900 900\n"
                           "dtrsm RLTN 1800 64\n"
                           "ztrsm LLNN 400 400\n";

/* The published figures are means over this list, so a change here makes them incomparable. */
static const char operators[] = "ssymv L 16\n"
                                "ssymv U 64\n"
                                "ssymv L 255\n"
                                "ssymv U 1000\n"
                                "ssymv L 2047\n"
                                "ssymv L 10000\n"
                                "dsymv U 32\n"
                                "dsymv L 500\n"
                                "dsymv U 1001\n"
                                "dsymv L 6000\n"
                                "chemv U 400\n"
                                "zhemv L 700\n"
                                "strmv LNN 5\n"
                                "strmv UNU 16\n"
                                "strmv LTN 64\n"
                                "strmv UTN 256\n"
                                "strmv LNN 1000\n"
                                "strmv UNN 4096\n"
                                "dtrmv LNU 33\n"
                                "dtrmv UTN 1001\n"
                                "ztrmv UCN 500\n"
                                "stbmv LNN 1000 1\n"
                                "stbmv UTN 1000 4\n"
                                "stbmv LNN 100000 2\n"
                                "stbmv UNN 100000 8\n"
                                "stbmv LTU 100000 8\n"
                                "stbmv LNN 100000 32\n"
                                "stbmv UTN 20000 128\n"
                                "stbmv LNN 20000 512\n"
                                "dtbmv UNN 5000000 1\n"
                                "dtbmv LNN 100000 8\n"
                                "ztbmv LCN 20000 3\n"
                                "ssymm LL 16 16\n"
                                "ssymm LU 64 64\n"
                                "ssymm RU 256 256\n"
                                "ssymm LL 1000 1000\n"
                                "ssymm LU 2000 4\n"
                                "ssymm LL 2000 16\n"
                                "ssymm RL 8 2000\n"
                                "dsymm LL 1500 32\n"
                                "dsymm RU 1501 1501\n"
                                "zhemm LL 500 500\n";

/* Shares no case with the list above, so that it shows tuning that fits only those sizes. */
static const char variety[] = "ssymv U 7\n"
                              "ssymv L 50\n"
                              "ssymv U 333\n"
                              "ssymv L 1536\n"
                              "ssymv U 5003\n"
                              "dsymv L 19\n"
                              "dsymv U 128\n"
                              "dsymv L 777\n"
                              "dsymv U 3001\n"
                              "chemv L 45\n"
                              "chemv U 1111\n"
                              "zhemv U 96\n"
                              "zhemv L 1500\n"
                              "strmv UNN 9\n"
                              "strmv LTU 100\n"
                              "strmv UTN 701\n"
                              "strmv LNU 3072\n"
                              "dtrmv UTU 21\n"
                              "dtrmv LNN 257\n"
                              "dtrmv UNU 900\n"
                              "dtrmv LTN 2500\n"
                              "ctrmv LCU 70\n"
                              "ctrmv UNN 1025\n"
                              "ztrmv LTN 37\n"
                              "ztrmv UCU 800\n"
                              "stbmv UNU 300 3\n"
                              "stbmv LNN 250001 1\n"
                              "stbmv LTN 65536 6\n"
                              "stbmv UTU 50000 17\n"
                              "stbmv UNN 9999 200\n"
                              "dtbmv LTU 2000 2\n"
                              "dtbmv UTN 2000000 3\n"
                              "dtbmv LNU 30001 48\n"
                              "ctbmv UCN 40000 5\n"
                              "ctbmv LNN 5000 90\n"
                              "ztbmv UNN 70001 1\n"
                              "ztbmv LCU 8000 24\n"
                              "ssymm RL 11 13\n"
                              "ssymm LU 97 97\n"
                              "ssymm LL 1800 3\n"
                              "ssymm RU 24 1300\n"
                              "ssymm RL 768 768\n"
                              "dsymm LU 30 30\n"
                              "dsymm RL 201 333\n"
                              "dsymm LU 2500 10\n"
                              "dsymm RU 3000 40\n"
                              "dsymm LL 1100 1100\n"
                              "csymm LU 150 75\n"
                              "csymm RL 6 900\n"
                              "zsymm LL 41 400\n"
                              "zsymm RU 320 320\n"
                              "chemm RU 56 56\n"
                              "chemm LL 601 601\n"
                              "zhemm LU 1000 7\n"
                              "zhemm RL 255 255\n";

static const char forms[] = "ssymv_into L 40\n"
                            "ssymv_into U 1200\n"
                            "dsymv_into L 333\n"
                            "chemv_into U 200\n"
                            "zhemv_into L 600\n"
                            "strmv_into LNN 24\n"
                            "strmv_into UTN 1000\n"
                            "dtrmv_into UNU 301\n"
                            "ctrmv_into LCN 128\n"
                            "ztrmv_into LNN 500\n"
                            "stbmv_into LNN 2000 2\n"
                            "stbmv_into UTN 100000 8\n"
                            "dtbmv_into UNN 1000000 1\n"
                            "dtbmv_into LTU 20000 64\n"
                            "ctbmv_into LNN 50000 4\n"
                            "ztbmv_into UCN 30000 3\n"
                            "stbmv_dia LNN 100000 1\n"
                            "stbmv_dia UNN 100000 8\n"
                            "stbmv_dia LTU 250001 4\n"
                            "stbmv_dia UTN 100000 32\n"
                            "stbmv_dia LNN 4000000 2\n"
                            "dtbmv_dia UNU 100000 2\n"
                            "dtbmv_dia LTN 1000000 8\n"
                            "ctbmv_dia LNN 100000 3\n"
                            "ctbmv_dia UCN 500000 6\n"
                            "ztbmv_dia UNN 100000 1\n"
                            "ztbmv_dia LCN 300000 5\n"
                            "sgemm_invariant TN 4096 1 4096\n"
                            "sgemm_invariant TN 4096 4 4096\n"
                            "sgemm_invariant TN 512 2 512\n"
                            "dgemm_invariant TN 1000 3 1000\n"
                            "zgemm_invariant CN 500 2 500\n"
                            "sgemm_invariant TN 512 64 512\n";

/* The largest case takes 5 GiB of the GPU's memory. */
static const char gpu[] = "scopy - 40000000\n"
                          "dswap - 10000001\n"
                          "sscal - 40000000\n"
                          "saxpy - 40000001\n"
                          "zaxpy - 10000000\n"
                          "drot - 10000000\n"
                          "sdot - 30000000\n"
                          "zdotc - 10000001\n"
                          "dnrm2 - 30000000\n"
                          "sasum - 50000001\n"
                          "idamax - 30000000\n"
                          "sgemv N 16384 16384\n"
                          "sgemv T 16384 16384\n"
                          "sgemv N 10001 12345\n"
                          "dgemv T 8191 10001\n"
                          "dgemv N 4000000 16\n"
                          "sgemv T 4000000 16\n"
                          "sgemv N 64 1000000\n"
                          "zgemv C 8192 4096\n"
                          "sgbmv N 10000000 3\n"
                          "sspmv U 16384\n"
                          "strsv LNN 8192\n"
                          "sger - 8192 8192\n"
                          "dger - 4097 6001\n"
                          "zgerc - 4096 2048\n"
                          "ssyr2 L 8192\n"
                          "sgeam NN 8192 4096\n"
                          "sgeam T0 8192 8192\n"
                          "sgeam NT 6001 5003\n"
                          "dgeam T0 4099 3901\n"
                          "zgeam CN 2048 4096\n"
                          "ssymv L 1024\n"
                          "ssymv U 2047\n"
                          "ssymv L 4096\n"
                          "ssymv U 8192\n"
                          "ssymv L 12345\n"
                          "ssymv L 16384\n"
                          "ssymv U 23171\n"
                          "ssymv L 32768\n"
                          "dsymv U 1025\n"
                          "dsymv L 8192\n"
                          "dsymv U 16383\n"
                          "chemv L 10001\n"
                          "zhemv U 8192\n"
                          "strmv LNN 1024\n"
                          "strmv UTN 2047\n"
                          "strmv UNU 4096\n"
                          "strmv LTN 8192\n"
                          "strmv LNN 12345\n"
                          "strmv UNN 16384\n"
                          "strmv UTN 23171\n"
                          "strmv LNN 32768\n"
                          "dtrmv LTU 1025\n"
                          "dtrmv UNN 8192\n"
                          "dtrmv LTN 16383\n"
                          "ctrmv UCN 10001\n"
                          "ztrmv LNN 8192\n"
                          "stbmv LNN 100000 1\n"
                          "stbmv UTN 100000 32\n"
                          "stbmv UNN 1000000 2\n"
                          "stbmv LTU 1000001 8\n"
                          "stbmv LNN 1000000 64\n"
                          "stbmv UTN 999999 128\n"
                          "stbmv LNN 10000000 1\n"
                          "stbmv UTN 10000000 4\n"
                          "stbmv UNU 9999999 16\n"
                          "stbmv LTN 10000000 33\n"
                          "stbmv LNN 10000000 128\n"
                          "dtbmv UNN 10000000 1\n"
                          "dtbmv LTN 1000000 32\n"
                          "ctbmv UCN 3000001 7\n"
                          "ztbmv LNN 1000000 16\n"
                          "ssymm LL 4096 4\n"
                          "ssymm LU 8192 8\n"
                          "ssymm LL 16384 16\n"
                          "ssymm LU 8191 33\n"
                          "ssymm LL 8192 64\n"
                          "ssymm RU 4 4096\n"
                          "ssymm RL 16 8192\n"
                          "ssymm RU 31 10001\n"
                          "ssymm RL 64 8192\n"
                          "dsymm LL 8192 8\n"
                          "dsymm RU 32 4097\n"
                          "chemm LU 4096 16\n"
                          "zsymm RL 8 4096\n"
                          "ssymm LL 1024 1024\n"
                          "ssymm RU 2048 2048\n"
                          "ssymm LU 3001 3001\n"
                          "ssymm RL 4096 4096\n"
                          "ssymm LL 8192 8192\n"
                          "dsymm LU 2048 2048\n"
                          "csymm RL 2047 2047\n"
                          "zhemm LL 2048 2048\n"
                          "sgemm NN 1024 1024 1024\n"
                          "sgemm NT 2048 2048 2048\n"
                          "sgemm NN 4096 4096 4096\n"
                          "sgemm NT 4096 4096 4096\n"
                          "sgemm TN 4096 4096 4096\n"
                          "sgemm TT 4096 4096 4096\n"
                          "sgemm TN 3001 3001 3001\n"
                          "sgemm NN 8192 8192 8192\n"
                          "sgemm NT 8192 8192 128\n"
                          "sgemm TN 256 256 65536\n"
                          "sgemm NN 8192 16 8192\n"
                          "dgemm NN 2048 2048 2048\n"
                          "cgemm CN 2048 2048 2048\n"
                          "zgemm NC 2047 2047 2047\n"
                          "ssyrk LN 4096 4096\n"
                          "dsyrk UT 2047 4096\n"
                          "zherk LC 2048 1024\n"
                          "strsm LLNN 4096 4096\n"
                          "strsm RUNU 8192 1024\n"
                          "dtrsm LUTN 2049 16\n"
                          "ztrsm RLCN 1024 1024\n";

/* clang-format off */
#define INSERTS_OF(type, size)                                                                     \
    "insert " type "    " type "    " size " 16 128\n"                                             \
    "insert " type ":NZ " type ":NZ " size " 16 128\n"                                             \
    "insert " type ":NZ " type "    " size " 16 128\n"                                             \
    "insert " type "    " type ":NZ " size " 16 128\n"
/* 64 KiB in each width, 256 KiB, twice 4 MiB and twice 64 MiB. */
#define INSERTS                                                                                    \
    INSERTS_OF("f32", "128 128") INSERTS_OF("f16", "128 256") INSERTS_OF("i8", "256 256")          \
    INSERTS_OF("e2m1", "256 512") INSERTS_OF("bf16", "256 512") INSERTS_OF("f32", "1024 1024")     \
    INSERTS_OF("e4m3", "2048 2048") INSERTS_OF("f16", "4096 8192") INSERTS_OF("i8", "8192 8192")

/* The smaller size fits in an L2 cache of 512 KiB. */
#define THERE_AND_BACK(there, back, type)                                                          \
    there " " type " f32 256 256\n"   back " f32 " type " 256 256\n"                               \
    there " " type " f32 4096 4096\n" back " f32 " type " 4096 4096\n"
#define COPIES_OF(type) THERE_AND_BACK("copy", "copy", type)
#define CONVERSIONS                                                                                \
    COPIES_OF("e4m3") COPIES_OF("e5m2") COPIES_OF("e8m0") COPIES_OF("e2m1")                        \
    COPIES_OF("hif8") COPIES_OF("e1m2") COPIES_OF("i8")                                            \
    THERE_AND_BACK("quantize R", "dequantize R", "mxfp8")                                          \
    THERE_AND_BACK("quantize R", "dequantize R", "mxfp4")                                          \
    THERE_AND_BACK("quantize C", "dequantize C", "mxfp4:NZ:ZZ2")

#define ROWS_BY(weights, rows) "matmul f32 f32 " weights " " rows " 4096 4096\n"
#define WEIGHTS_IN(b) ROWS_BY(b, "1") ROWS_BY(b, "2") ROWS_BY(b, "3") ROWS_BY(b, "4")
#define WEIGHTS                                                                                    \
    WEIGHTS_IN("bf16:NZ") WEIGHTS_IN("f16:NZ") WEIGHTS_IN("e4m3:NZ") WEIGHTS_IN("i8:NZ")           \
    WEIGHTS_IN("mxfp4:NZ:ZZ2") ROWS_BY("mxfp4:NZ", "1")

#define SQUARES_OF(type)                                                                           \
    "matmul_sgemm f32 " type " " type ":NZ 1024 1024 1024\n"                                       \
    "matmul_sgemm f32 " type " " type "    2048 2048 2048\n"
#define SQUARES                                                                                    \
    SQUARES_OF("f32") SQUARES_OF("f16") SQUARES_OF("bf16") SQUARES_OF("e4m3") SQUARES_OF("e5m2")   \
    SQUARES_OF("hif8") SQUARES_OF("e8m0") SQUARES_OF("e2m1") SQUARES_OF("e1m2")                    \
    SQUARES_OF("mxfp8") SQUARES_OF("mxfp4")

#define NARROW_IN(types)                                                                           \
    "matmul_narrow " types ":NZ 1 4096 4096\n"    "matmul_narrow " types ":NZ 4 4096 4096\n"       \
    "matmul_narrow " types ":NZ 1024 1024 1024\n" "matmul_narrow " types "    2048 2048 2048\n"
#define NARROW NARROW_IN("f32 bf16 bf16") NARROW_IN("i32 i8 i8")

/* In the L2 cache, in the L3 and beyond, at a power of two and at an odd size. */
#define GEAMS(name, small, middle, large)                                                          \
    name " T0 " small "\n" name " TN " small "\n" name " T0 " middle "\n" name " TT " middle "\n"  \
    name " T0 " large "\n" name " NT " large "\n"
#define TRANSPOSES                                                                                 \
    GEAMS("sgeam", "128 128", "1024 1024", "4096 4096")                                            \
    GEAMS("sgeam", "181 203", "1001 967", "4099 3901")                                             \
    GEAMS("dgeam", "128 128", "512 1024", "4096 2048")                                             \
    GEAMS("dgeam", "101 91", "701 733", "2901 3003")                                               \
    GEAMS("cgeam", "128 128", "1024 512", "2048 4096")                                             \
    GEAMS("cgeam", "91 101", "733 701", "3003 2901")                                               \
    GEAMS("zgeam", "64 64", "512 512", "2048 2048")                                                \
    GEAMS("zgeam", "75 83", "501 489", "2001 2051")

/* Each type meets each order, and each form each type. Then come shapes like those. */
#define BATCH(call, letters, n) call " " letters " " #n " " #n " " #n " 10000\n"
#define BATCHES_IN(t, first, second, third, fourth)                                                \
    BATCH(t first, "NNB", 4) BATCH(t second, "NNB", 8) BATCH(t third, "NNB", 16)                   \
    BATCH(t fourth, "NNB", 32)
#define BATCHES                                                                                    \
    BATCHES_IN("s", "gemm_batched", "gemm_strided_batched", "gemm_grouped_batched", "gemm_batch")  \
    BATCHES_IN("d", "gemm_grouped_batched", "gemm_batch", "gemm_batch_strided", "gemm_batched")    \
    BATCHES_IN("c", "gemm_batch", "gemm_batch_strided", "gemm_batched", "gemm_strided_batched")    \
    BATCHES_IN("z", "gemm_strided_batched", "gemm_batched", "gemm_batch", "gemm_grouped_batched")  \
    BATCH("sgemm_batch_strided", "TN0", 5)   BATCH("sgemm_batched", "NT0", 23)                     \
    BATCH("dgemm_strided_batched", "NT0", 3) BATCH("dgemm_batch", "TTB", 13)                       \
    BATCH("cgemm_grouped_batched", "CN0", 7) BATCH("cgemm_batched", "NCB", 19)                     \
    BATCH("zgemm_batch_strided", "TN0", 6)   BATCH("zgemm_batched", "NN0", 11)

/* Curves for plots: n goes up by 1, 2, 5, 10 and so on, until the operands leave the caches. */
#define STEPS(CASE, zeros) CASE("1" zeros) CASE("2" zeros) CASE("5" zeros)
#define TO_2000(CASE) CASE("5") STEPS(CASE, "0") STEPS(CASE, "00") CASE("1000") CASE("2000")
#define TO_10000(CASE) TO_2000(CASE) CASE("5000") CASE("10000")
#define SYMV(n)        "ssymv L " n "\n"
#define TRMV(n)        "dtrmv UNN " n "\n"
#define TBMV(n)        "stbmv LNN " n " 4\n"
#define SKINNY_SYMM(n) "ssymm LL " n " 8\n"
#define SKINNY_GEMM(n) "sgemm TN " n " 4 " n "\n"
#define GEMM(n)        "dgemm NN " n " " n " " n "\n"
#define SIZES                                                                                      \
    TO_10000(SYMV) TO_2000(TRMV) TRMV("5000")                                                      \
    TO_10000(TBMV) TBMV("20000") TBMV("50000") STEPS(TBMV, "00000") STEPS(TBMV, "000000")          \
    TO_2000(SKINNY_SYMM) SKINNY_SYMM("5000") TO_2000(SKINNY_GEMM) SKINNY_GEMM("5000") TO_2000(GEMM)
/* clang-format on */

const struct suite suites[] = {
    {"quick", "all three levels at small and middling sizes, in a few seconds (the default)",
     quick},
    {"blas", "all three levels, from tiny sizes to beyond the caches", blas},
    {"operators", "symv, trmv, tbmv and symm, from tiny sizes to beyond the caches", operators},
    {"variety", "the same four at other sizes, mostly odd, in every type and letter", variety},
    {"sizes", "six kinds of product, each from n = 5 to beyond the caches, for plots", SIZES},
    {"forms", "the _into, _dia and _invariant forms, beside their baselines", forms},
    {"gpu", "the GPU's routines at sizes that fill it (the default for --device cuda)", gpu},
    {"batches", "10,000 gemms of order 3 to 32, beside the peers' batch calls and loops", BATCHES},
    {"geam", "transposes and sums from 64 KiB to 64 MiB, beside memcpy", TRANSPOSES},
    {"tiles", "the five suites below", INSERTS CONVERSIONS WEIGHTS SQUARES NARROW},
    {"tiles-insert", "aligned inserts from 64 KiB to 64 MiB, beside memcpy", INSERTS},
    {"tiles-convert", "f32 to and from 8- and 4-bit types, beside ml_dtypes; quantize",
     CONVERSIONS},
    {"tiles-weights", "1 to 4 rows times narrow weights, beside the peers' f32 product", WEIGHTS},
    {"tiles-square", "square products in every float type, beside our own sgemm", SQUARES},
    {"tiles-narrow", "bf16 and i8 products, beside MKL's or cuBLAS's of those types", NARROW},
};
const size_t suite_count = sizeof suites / sizeof *suites;

const struct suite *find_suite(const char *name) {
    for (size_t i = 0; i < suite_count; i++)
        if (strcasecmp(name, suites[i].name) == 0) return &suites[i];
    return NULL;
}
