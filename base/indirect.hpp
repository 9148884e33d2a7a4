#pragma once

#include <memory>
#include <utility>

namespace holdfast {

/// A value that lives on the heap, so that moving it costs a pointer however large it is. C++26 has the same.
/// Once it has been moved from, it can only be assigned to.
template <class Value>
class indirect {
public:
  indirect() : value_(std::make_unique_for_overwrite<Value>()) {}
  indirect(const indirect& other) : value_(std::make_unique<Value>(*other)) {}
  indirect(indirect&&) noexcept = default;
  indirect& operator=(const indirect& other) {
    *this = indirect{other};
    return *this;
  }
  indirect& operator=(indirect&&) noexcept = default;
  ~indirect() = default;

  [[nodiscard]] Value& operator*() { return *value_; }
  [[nodiscard]] const Value& operator*() const { return *value_; }
  [[nodiscard]] Value* operator->() { return value_.get(); }
  [[nodiscard]] const Value* operator->() const { return value_.get(); }

private:
  std::unique_ptr<Value> value_;
};

}  // namespace holdfast
