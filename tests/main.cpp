#define CATCH_CONFIG_RUNNER
#include <csignal>
#include <cstdlib>

#include <catch2/catch.hpp>
#include <spdlog/spdlog.h>

int main(int count, char** arguments) {
  // Every run tries the same cases, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=200", 0);
  std::signal(SIGPIPE, SIG_IGN);
  spdlog::set_level(spdlog::level::off);
  return Catch::Session{}.run(count, arguments);
}
