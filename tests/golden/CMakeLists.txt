foreach(target IN ITEMS case01 case17 case19 dead_frame leak uninitialized cupy.log race.log)
  add_test(NAME golden.${target} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/golden_test.sh"
                                         "$<TARGET_FILE:casebook>" ${target})
  set_tests_properties(golden.${target} PROPERTIES LABELS golden)
endforeach()
add_test(NAME golden.timelines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/timelines_test.sh"
                                       "$<TARGET_FILE:casebook>")
set_tests_properties(golden.timelines PROPERTIES LABELS golden)
