include("${PROJECT_SOURCE_DIR}/cmake/CudaPrograms.cmake")

casebook_add_cuda_program(programs recorded programs/recorded.cu FLAGS -G -no-compress)
add_custom_target(recorder_programs DEPENDS ${programs})

casebook_add_test_program(recorder casebook_simulated_run casebook_workshop)
add_dependencies(recorder_tests recorder_programs)
target_compile_definitions(recorder_tests PRIVATE
                           RECORDED_PROGRAM="${programs}"
                           RECORDED_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/programs/recorded.cu")
