#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "holdfast/cli/temporary_folder.hpp"

namespace holdfast::cli {

/// A real process, whose output and errors are collected together. It is killed if this one ends first.
class child_process {
public:
  /// `variables` are NAME=VALUE, and are added to this process's own, less those of Holdfast.
  explicit child_process(std::vector<std::string> words, std::vector<std::string> variables = {});
  child_process(const child_process&) = delete;
  child_process& operator=(const child_process&) = delete;
  ~child_process();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string output() const;
  [[nodiscard]] bool is_running();

  /// With SIGSTOP, it returns once all of the process's threads have stopped.
  void signal(int number) const;

  /// The exit status, or 128 plus the signal.
  int wait();

private:
  temporary_folder scratch_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Throws if `condition` has not come true after a very long time.
void wait_until(const std::function<bool()>& condition, const std::string& what);

}  // namespace holdfast::cli
