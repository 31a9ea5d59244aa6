add_executable(batches main.c)
target_link_libraries(batches PRIVATE batched_harness harness tessera)

foreach(isa ${isas})
  sample_of(sample batches ${isa})
  isa_test(batched_${isa} batched ${isa} batches ${sample})
endforeach()

# The search for overlapping outputs alone, with a call at each of its basic blocks.
file(GLOB overlap_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/api/overlap*.c)
add_library(counted_overlap OBJECT ${overlap_sources})
target_include_directories(counted_overlap PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_options(counted_overlap PRIVATE -fsanitize-coverage=trace-pc -fno-lto)
add_executable(batch_overlap overlap.c)
target_link_libraries(batch_overlap PRIVATE counted_overlap harness tessera)
sample_of(sample overlaps)
tessera_test(batched_overlap batched batch_overlap ${sample})
