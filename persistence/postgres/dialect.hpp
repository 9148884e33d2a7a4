#pragma once

#include <string>
#include <string_view>

namespace holdfast::postgres {

// From the SQL that `sql::connection` takes to PostgreSQL's own. Only the program's own text passes here.

/// `?*` stands for the parameters from `first_array` up to `count`, which are arrays.
[[nodiscard]] std::string translate_statement(std::string_view statement, std::size_t first_array,
                                              std::size_t count);

[[nodiscard]] std::string translate_script(std::string script);

}  // namespace holdfast::postgres
