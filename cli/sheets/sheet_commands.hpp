#pragma once

namespace CLI {
class App;
}

namespace holdfast::cli {

// Each adds a subcommand that does its work while the command line is parsed. It throws `std::runtime_error`
// with what the user is to be told.

void add_import(CLI::App& program);
void add_export(CLI::App& program);

}  // namespace holdfast::cli
