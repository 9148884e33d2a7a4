# Apart from the rest, so that it cannot include the actors or the ledger.
add_library(holdfast_judge OBJECT
  model/availability.cpp model/booking.cpp model/carts.cpp model/causes.cpp model/definitions.cpp model/draft.cpp
  model/grants.cpp model/kits.cpp model/late_payments.cpp model/offers.cpp model/queues.cpp model/releases.cpp
  model/reservations.cpp model/rules.cpp model/sales.cpp model/shelf.cpp model/shipments.cpp model/shop.cpp
  model/sources.cpp model/steps.cpp model/stock_calls.cpp model/waiters.cpp
  judge/attempt.cpp judge/availability_answers.cpp judge/check_change.cpp judge/check_commit.cpp
  judge/check_queues.cpp judge/closed_books.cpp judge/definition_answers.cpp judge/history.cpp judge/journal_answers.cpp
  judge/judge.cpp judge/search_answers.cpp judge/stock_answers.cpp judge/viewpoint.cpp)
target_include_directories(holdfast_judge PUBLIC ..)
target_link_libraries(holdfast_judge PUBLIC holdfast_domain)
holdfast_compile_options(holdfast_judge)

add_executable(holdfast_simulator
  archivist.cpp closing.cpp follower.cpp ledger_feed.cpp main.cpp planted_bugs.cpp saboteur.cpp stories.cpp trace.cpp trial.cpp workload.cpp world.cpp
  ../support/vocabulary.cpp)
target_link_libraries(holdfast_simulator PRIVATE holdfast_allocator holdfast_judge holdfast_testing CLI11::CLI11
  SQLite::SQLite3)
holdfast_compile_options(holdfast_simulator)
set_target_properties(holdfast_judge PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
set_target_properties(holdfast_simulator PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

if(HOLDFAST_SANITIZE)
  add_test(NAME "the simulator: seeds 1001 to 1040" COMMAND holdfast_simulator --first 1001 --seeds 40)
else()
  add_test(NAME "the simulator: seeds 1 to 250" COMMAND holdfast_simulator --seeds 250)
  add_test(NAME "the simulator: seeds 251 to 500" COMMAND holdfast_simulator --first 251 --seeds 250)
  add_test(NAME "the simulator: a seed replays exactly" COMMAND holdfast_simulator --seeds 30 --twice)
endif()

# These test the simulator itself, and reach none of the product's code that the seeds do not.
if(HOLDFAST_SANITIZE)
  return()
endif()
foreach(bug pay-does-nothing wrong-refund-due busy-after-a-change key-reads-other-channels submission-reversed
            late-batch checkpoint-applied-twice unconfirmed-event quarantine-sells delivery-overstated
            waiters-swapped stale-kit waiter-forgotten feed-drops-changes archived-id-forgotten)
  add_test(NAME "the simulator: catches ${bug}" COMMAND holdfast_simulator --plant ${bug} --seeds 100)
endforeach()
