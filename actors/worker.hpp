#pragma once

#include <functional>

namespace holdfast {

/// Runs blocking calls off the scheduler's threads, one at a time and in order.
class worker {
public:
  virtual ~worker() = default;
  virtual void post(std::function<void()> task) = 0;
};

}  // namespace holdfast
