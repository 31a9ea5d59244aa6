# The batched factorisations, on the stand-in driver.
set(labels "factors;batched;cuda")

emulated_program(emulated_factors emulated.c on_stand_in factor_harness harness)
sample_of(sample cuda_factors)
tessera_test(factors_cuda "${labels}" emulated_factors ${sample})

emulated_program(factor_conduct conduct.c family_checks batched_harness factor_harness fixture)
tessera_test(factors_cuda_conduct "${labels}" factor_conduct)

sample_of(sample gpu_programs)
gpu_program_test(factors_gpu_check_program "${labels}" emulated_gpu_factor_check
                 factor_conformance.c factor_harness ${sample})
