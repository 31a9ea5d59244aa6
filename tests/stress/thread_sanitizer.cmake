# tessera_tsan: the library with ThreadSanitizer in the runtime, and in the back end and kernels of
# one real type, one complex type and one instruction set. The rest is the same source, and comes
# from the ordinary build, which saves most of the compilation.
set(vector_isa ${isas})
list(FILTER vector_isa INCLUDE REGEX "avx2|neon")
set(instrumented)
foreach(original untyped typed_s typed_z kernels_s_${vector_isa} kernels_z_${vector_isa})
  get_target_property(sources ${original} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/api/level")
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/ REGEX "^[^/]")
  set(name tsan_${original})
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name} PRIVATE
                             $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS> ROLLED_UP)
  target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_OPTIONS>
                         -fsanitize=thread -g1 -Og -w)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  list(APPEND instrumented $<TARGET_OBJECTS:${name}>)
endforeach()

# Of two definitions, the linker keeps the first.
add_library(tessera_tsan SHARED EXCLUDE_FROM_ALL ${instrumented} eager_pool.c)
target_include_directories(tessera_tsan PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tessera_tsan PRIVATE
                      -Wl,--whole-archive tessera_static -Wl,--no-whole-archive)
target_link_options(tessera_tsan PUBLIC -fsanitize=thread PRIVATE
                    LINKER:--allow-multiple-definition,--wrap=tsri_run,--wrap=tsri_threads_worth
                    $<TARGET_PROPERTY:tessera,LINK_OPTIONS>)
