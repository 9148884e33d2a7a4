#pragma once

#include <stdexcept>

namespace holdfast {

/// The ledger or its index could not be read or written.
class storage_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A bookmark is of an entry that the journal does not have.
class lost_bookmark : public storage_error {
public:
  using storage_error::storage_error;
};

}  // namespace holdfast
