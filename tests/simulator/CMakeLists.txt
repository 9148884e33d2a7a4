add_executable(holdfast_simulator
  check_answer.cpp check_causes.cpp main.cpp model.cpp saboteur.cpp trial.cpp world.cpp ../support/vocabulary.cpp)
set_target_properties(holdfast_simulator PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(holdfast_simulator PRIVATE ..)
target_link_libraries(holdfast_simulator PRIVATE holdfast_testing CLI11::CLI11)
holdfast_compile_options(holdfast_simulator)

if(HOLDFAST_SANITIZE)
  add_test(NAME "the simulator: seeds 1001 to 1040" COMMAND holdfast_simulator --first 1001 --seeds 40)
else()
  add_test(NAME "the simulator: seeds 1 to 250" COMMAND holdfast_simulator --seeds 250)
  add_test(NAME "the simulator: seeds 251 to 500" COMMAND holdfast_simulator --first 251 --seeds 250)
  add_test(NAME "the simulator: a seed replays exactly" COMMAND holdfast_simulator --seeds 30 --twice)
endif()
