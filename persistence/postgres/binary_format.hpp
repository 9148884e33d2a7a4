#pragma once

#include <memory>
#include <string>
#include <vector>

#include <libpq-fe.h>

#include "holdfast/persistence/sql/cursor.hpp"

namespace holdfast::postgres {

// Values travel in PostgreSQL's binary format, so nothing is ever quoted or parsed.

/// A statement's parameters, as libpq takes them.
struct parameter_list {
  std::vector<Oid> types;
  std::vector<std::optional<std::string>> values;
};

[[nodiscard]] parameter_list as_parameters(std::span<const sql::cell> cells);

/// One array for each column.
[[nodiscard]] parameter_list as_arrays(const sql::table& given);

struct result_clearer {
  void operator()(PGresult* result) const { PQclear(result); }
};

using result_ptr = std::unique_ptr<PGresult, result_clearer>;

[[nodiscard]] std::unique_ptr<sql::row_source> rows_of(result_ptr result);

}  // namespace holdfast::postgres
