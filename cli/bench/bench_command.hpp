#pragma once

namespace CLI {
class App;
}

namespace holdfast::cli {

/// It runs while it is parsed.
void add_bench(CLI::App& program);

}  // namespace holdfast::cli
