#include "holdfast/cli/child_process.hpp"

#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace holdfast::cli {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  return pointers;
}

}  // namespace

child_process::child_process(std::vector<std::string> words, std::vector<std::string> variables) {
  std::vector<char*> arguments = pointers_to(words);
  arguments.push_back(nullptr);
  std::vector<char*> environment = pointers_to(variables);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    if (!std::string_view{*inherited}.starts_with("HOLDFAST_")) environment.push_back(*inherited);
  }
  environment.push_back(nullptr);

  const int log =
      ::open((scratch_.path() / "output").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  id_ = ::fork();
  if (id_ == 0) {
    // Even a parent that aborts leaves no server behind.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(log, STDOUT_FILENO);
    ::dup2(log, STDERR_FILENO);
    ::execvpe(arguments[0], arguments.data(), environment.data());
    ::_exit(127);
  }
  ::close(log);
  if (id_ < 0) throw std::runtime_error{"cannot start " + words[0]};
}

child_process::~child_process() {
  if (!is_running()) return;
  signal(SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

std::string child_process::output() const {
  std::ostringstream text;
  text << std::ifstream{scratch_.path() / "output"}.rdbuf();
  return text.str();
}

bool child_process::is_running() {
  if (int status = 0; !status_ && ::waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

void child_process::signal(int number) const {
  if (status_) return;
  ::kill(id_, number);
  // On a busy machine its threads run on for a while.
  siginfo_t change{};
  if (number == SIGSTOP) ::waitid(P_PID, id_, &change, WSTOPPED | WEXITED | WNOWAIT);
}

int child_process::wait() {
  wait_until([this] { return !is_running(); }, "the process ends");
  return status_.value();
}

void wait_until(const std::function<bool()>& condition, const std::string& what) {
  const auto give_up_at = std::chrono::steady_clock::now() + std::chrono::minutes{2};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up_at)
      throw std::runtime_error{"gave up waiting until " + what};
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
}

}  // namespace holdfast::cli
