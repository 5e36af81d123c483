include("${PROJECT_SOURCE_DIR}/cmake/CudaPrograms.cmake")

casebook_add_cuda_program(programs addresses programs/addresses.cu)
foreach(name IN ITEMS addresses stories)
  casebook_add_cuda_program(programs ${name}.debug programs/${name}.cu FLAGS -G -no-compress)
endforeach()
add_custom_target(tracer_programs DEPENDS ${programs})

casebook_add_test_program(tracer casebook_simulated_run casebook_workshop SLOW PlantedFault)
add_dependencies(tracer_tests tracer_programs)
target_compile_definitions(tracer_tests PRIVATE NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
