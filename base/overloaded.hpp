#pragma once

namespace holdfast {

/// One visitor for `std::visit`, made of a lambda per alternative.
template <class... Cases>
struct overloaded : Cases... {
  using Cases::operator()...;
};

template <class... Cases>
overloaded(Cases...) -> overloaded<Cases...>;

}  // namespace holdfast
