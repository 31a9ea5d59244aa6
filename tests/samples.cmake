# How many cases each test takes. A cell is a percentage, or PERCENT/WORK to leave out the cases of
# more multiply-adds too. The runner gives a case to any suite that a small percentage would miss.
#
#   fast     vector kernels in an optimised build
#   slow     the generic and nofma kernels there
#   slowest  any kernels under sanitizers or an emulator
#
# The first three columns apply with TESSERA_ALL_CASES, and the last three without.
function(sample_sizes row)
  set(sizes_of_${row} ${ARGN} PARENT_SCOPE)
endfunction()

#                                fast     slow     slowest      fast     slow     slowest
sample_sizes(matrices            100      25/20M   8/5M         25       6/20M    2/2M)
sample_sizes(other_half          15/1M    15/1M    15/1M        8/1M     5/1M     4/1M)
sample_sizes(level1              100      20       20           30       8        5/20K)
sample_sizes(batches             100      40/3M    15/500K      40       15/3M    4/500K)
sample_sizes(factor_batches      100      40/3M    15/1M        25/12M   8/1M     4/400K)
sample_sizes(overlaps            100      100      100          30       30       15)
sample_sizes(extension_shortages 5        5        5            5        5        2/1M)
sample_sizes(lapack_shortages    30/100M  30/100M  10/5M        6/100M   6/100M   2/1M)
sample_sizes(lapack_offsets      30/100M  30/100M  10/5M        10/100M  10/100M  3/2M)
sample_sizes(tiles               100      20/10M   12/3M        25       6/10M    4/1M)
sample_sizes(tile_offsets        50       50       50           25       25       15)
sample_sizes(tile_shortages      5/5M     5/5M     5/5M         3/1500K  3/1500K  1/500K)
sample_sizes(tile_stack          5/1500K  5/1500K  5/1500K      3/1500K  2/1M     1/500K)
sample_sizes(tile_tasks          100      100      100          50       50       25)
sample_sizes(mixed               100      25/2M    25/2M        30       10/2M    8/500K)

# On the stand-in driver, which always has sanitizers. A sanitized build adds little to that.
sample_sizes(cuda_level2         15/5M    15/5M    15/5M        5/2M     5/2M     2/1M)
sample_sizes(cuda_level3         8/5M     8/5M     8/5M         3/1M     3/1M     1/500K)
sample_sizes(cuda_level1         10       10       10           5        5        3)
sample_sizes(cuda_batches        20/1500K 20/1500K 20/1500K     10/1500K 10/1500K 6/500K)
sample_sizes(cuda_extensions     8/40K    8/40K    8/40K        8/40K    8/40K    4/40K)
sample_sizes(cuda_factors        100/12M  100/12M  100/12M      20/1M    20/1M    8/400K)
sample_sizes(cuda_tiles          10/3M    10/3M    10/3M        4/3M     4/3M     3/1M)
sample_sizes(cuda_tile_checks    20       20       20           10       10       6)
sample_sizes(cuda_mixed          8/600K   8/600K   8/600K       8/600K   8/600K   4/600K)
sample_sizes(cuda_uniform        25/600K  25/600K  25/600K      25/600K  25/600K  10/600K)
sample_sizes(gpu_programs        2/100K   2/100K   2/100K       1/20K    1/20K    1/20K)

# The first cell of each of these rows is the set that digests/ holds, and no other may exceed it.
sample_sizes(matrices_digests    12/40M   12/40M   6/3M         4/40M    3/10M    2/1M)
sample_sizes(level1_digests      100      100      10           30       30       5/10K)
sample_sizes(extensions_digests  100      100      15/1M        20       15/1M    5/200K)
sample_sizes(lapack_digests      30/100M  15/20M   15/5M        30/100M  6/3M     4/1M)
sample_sizes(tiles_digests       20/30M   20/30M   10/1M        10/30M   8/10M    5/1M)
sample_sizes(mixed_digests       25/2M    25/2M    10/1M        10/2M    10/2M    4/500K)

# The same digests from very many threads. Only large cases use those, so none is left out for size.
sample_sizes(matrices_crowded    12/40M   12/40M   3/40M        3/40M    3/40M    1/40M)
sample_sizes(level1_crowded      100      100      10           10       10       5)
sample_sizes(extensions_crowded  100      100      5            5        5        2)
sample_sizes(lapack_crowded      30/100M  30/100M  10/100M      10/100M  10/100M  3/100M)
sample_sizes(tiles_crowded       20/30M   20/30M   5/30M        10/30M   10/30M   3/30M)
sample_sizes(mixed_crowded       25/2M    25/2M    5/2M         5/2M     5/2M     3/2M)

# options_of_cell(VARIABLE ROW COLUMN): the runner's options for one cell. Columns count from 0.
function(options_of_cell variable row column)
  list(GET sizes_of_${row} ${column} cell)
  string(REPLACE M 000K cell ${cell})
  string(REPLACE K 000 cell ${cell})
  string(REPLACE / ";--max-work=" options "--percent=${cell}")
  set(${variable} ${options} PARENT_SCOPE)
endfunction()

# sample_of(VARIABLE ROW [ISA]): the options for this build. Without an ISA, the test has the best.
function(sample_of variable row)
  if(TESSERA_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(column 2)
  elseif("${ARGN}" MATCHES "generic|nofma")
    set(column 1)
  else()
    set(column 0)
  endif()
  if(NOT TESSERA_ALL_CASES)
    math(EXPR column "${column} + 3")
  endif()
  options_of_cell(options ${row} ${column})
  set(${variable} ${options} PARENT_SCOPE)
endfunction()
