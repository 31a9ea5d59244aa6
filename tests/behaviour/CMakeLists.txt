find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka (libcmocka-dev on Debian and Ubuntu)")
endif()

add_library(process STATIC process.c)
target_include_directories(process PUBLIC .. ${PROJECT_SOURCE_DIR}/include ${CMOCKA_INCLUDE_DIR})
string(COMPARE NOTEQUAL "${TESSERA_SANITIZE}" "" sanitized)
target_compile_definitions(process PUBLIC SANITIZED=${sanitized})
target_link_libraries(process PUBLIC ${CMOCKA_LIBRARY} Threads::Threads)

add_library(samples STATIC faults.c samples.c $<TARGET_OBJECTS:harness>)
target_link_libraries(samples PUBLIC process tessera_reference)

# behaviour_test(TOPIC LIBRARY...): the program made from TOPIC.c.
function(behaviour_test topic)
  add_executable(${topic} ${topic}.c)
  target_link_libraries(${topic} PRIVATE ${ARGN})
  tessera_test(behaviour_${topic} behaviour ${topic})
endfunction()

foreach(topic arguments messages offsets operands pointers settings threads)
  behaviour_test(${topic} samples tessera)
endforeach()

behaviour_test(numbers process tessera m)
behaviour_test(hosts process tessera ${CMAKE_DL_LIBS})
behaviour_test(openblas_host process blas)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT TESSERA_SANITIZE)
  tessera_test(behaviour_processors behaviour
               sh ${CMAKE_CURRENT_SOURCE_DIR}/processors.sh $<TARGET_FILE:tessera_cli>)
endif()

# A program's own error handlers must win in a static link too.
add_executable(arguments_static arguments.c)
target_link_libraries(arguments_static PRIVATE samples tessera_static)
tessera_test(behaviour_arguments_static behaviour arguments_static)

# Just under the usual size of a worker's stack, and far over it.
foreach(kib 1012 5000)
  add_executable(thread_locals_${kib} thread_locals.c)
  target_compile_definitions(thread_locals_${kib} PRIVATE KIB=${kib})
  target_link_libraries(thread_locals_${kib} PRIVATE samples tessera)
  tessera_test(behaviour_thread_locals_${kib} behaviour thread_locals_${kib})
endforeach()

foreach(topic back_ends cpu_quota features)
  behaviour_test(${topic} process tessera_static)
  target_include_directories(${topic} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()

behaviour_test(loading process ${CMAKE_DL_LIBS})
target_compile_definitions(loading PRIVATE LIBRARY_PATH="$<TARGET_FILE:tessera>")
add_dependencies(loading tessera)

add_library(scarcity OBJECT scarcity.c)
target_link_libraries(scarcity PUBLIC harness)
target_compile_definitions(scarcity PRIVATE SANITIZED=${sanitized})
target_link_options(scarcity INTERFACE
  LINKER:--wrap=mmap,--wrap=munmap,--wrap=malloc,--wrap=calloc,--wrap=pthread_create)

behaviour_test(openblas_routines scarcity samples tessera_static)
behaviour_test(resources scarcity samples tessera_static)
list(JOIN isas "\",\"" quoted_isas)
target_compile_definitions(resources PRIVATE INSTRUCTION_SETS="${quoted_isas}")
