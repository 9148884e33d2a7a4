#pragma once

#include <stdexcept>

namespace holdfast {

/// The ledger or its index could not be read or written.
class storage_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

}  // namespace holdfast
