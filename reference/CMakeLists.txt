# The definitions that the tests and `tessera bench` hold results to. It uses the public header's
# types, and no code of the library.
file(GLOB reference_sources CONFIGURE_DEPENDS *.c)
add_library(tessera_reference STATIC ${reference_sources})
target_include_directories(tessera_reference PUBLIC
                           ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tessera_reference PUBLIC m)
# It is no part of what a user installs, so it stays out of lib/.
set_property(TARGET tessera_reference PROPERTY ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
