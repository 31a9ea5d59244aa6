if(NOT TARGET tessera_cli)
  return()
endif()

add_library(faulty_peer MODULE faulty_peer.c)
set_target_properties(faulty_peer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The command, linked so that some of Tessera's results are spoilt on their way out.
add_executable(faulty_tessera ${PROJECT_SOURCE_DIR}/cli/main.c faulty_tessera.c)
target_link_libraries(faulty_tessera PRIVATE tessera_command)
target_link_options(faulty_tessera PRIVATE
  LINKER:--wrap=dtrmv_,--wrap=zhemm_,--wrap=ssymv_,--wrap=tsr_stbmv_dia)
set_target_properties(faulty_tessera PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(environment
  TESSERA=$<TARGET_FILE:tessera_cli>
  FAULTY_TESSERA=$<TARGET_FILE:faulty_tessera>
  GOOD_PEER=$<TARGET_FILE:tessera>
  FAULTY_PEER=$<TARGET_FILE:faulty_peer>)
foreach(topic usage case_lists results faults json processes)
  add_test(NAME cli_${topic}
    COMMAND ${CMAKE_COMMAND} -E env ${environment} sh ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
  set_tests_properties(cli_${topic} PROPERTIES LABELS cli TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
