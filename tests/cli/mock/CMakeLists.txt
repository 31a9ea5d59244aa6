# The command on the stand-in driver, and an imitation of cuBLAS for it to race there. The GPU
# check's rehearsal adds this folder, so it is built only where the stand-in is.
emulated_program(mock_tessera ${PROJECT_SOURCE_DIR}/cli/main.c tessera_command)
target_sources(mock_tessera PRIVATE spoilers.c)
target_link_options(mock_tessera PRIVATE LINKER:--wrap=tsr_dtrmv,--wrap=tsr_tile_copy)

add_library(mock_cublas SHARED cublas.c)
target_link_libraries(mock_cublas PRIVATE stand_in tessera)
set_target_properties(mock_cublas PROPERTIES OUTPUT_NAME cublas SOVERSION 13)
