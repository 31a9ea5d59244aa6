# The batched factorisations, on the CPU. tests/cuda/factors has the same cases on the stand-in driver.
include(harness.cmake)
add_factor_harness(factor_harness)
add_executable(factor_batches main.c)
target_link_libraries(factor_batches PRIVATE factor_harness harness tessera)

foreach(isa ${isas})
  sample_of(sample factor_batches ${isa})
  isa_test(factors_${isa} "factors;batched" ${isa} factor_batches ${sample})
endforeach()
