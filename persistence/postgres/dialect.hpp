#pragma once

#include <string>
#include <string_view>

namespace holdfast::postgres {

// From the SQL that `sql::connection` takes to PostgreSQL's own. Only the program's own text passes here.

/// `width` is the number of arrays that `?*` stands for.
[[nodiscard]] std::string translate_statement(std::string_view statement, std::size_t width);

[[nodiscard]] std::string translate_script(std::string script);

}  // namespace holdfast::postgres
