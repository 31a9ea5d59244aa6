# The tests of tiles and of mixed precision, for any back end. They also need harness/sources.cmake.
set(tile_sources
    arguments.c conversions.c formats.c matrix.c moves.c placement.c product_oracle.c products.c
    runner.c scaling.c tables.c trial.c
    ../mixed/arguments.c ../mixed/call.c ../mixed/products.c ../mixed/uniform.c ../mixed/vectors.c)
list(TRANSFORM tile_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)

set(TESSERA_TILE_TABLES ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "The folder of tile-cases.tsv and formats.tsv, which the tests read if they are there")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/tables.c PROPERTIES
                            COMPILE_DEFINITIONS TILE_TABLES="${TESSERA_TILE_TABLES}")
