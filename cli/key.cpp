#include <cstdlib>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "holdfast/cli/subcommands.hpp"
#include "holdfast/domain/commands/validation.hpp"

namespace holdfast::cli {
namespace {

/// TOML reads a name in JSON's quotes.
std::string quoted_name(std::string_view what, const std::string& text) {
  if (const auto fault = fault_in_name(text))
    throw std::runtime_error{fmt::format("the {} {}", what, *fault)};
  return boost::json::serialize(boost::json::string{text});
}

}  // namespace

int run_key(const key_options& options) {
  const std::string key = make_access_key();
  std::string entry =
      fmt::format("[[keys]]\nname = {}\nrole = \"{}\"\n", quoted_name("name", options.name), options.role);
  if (options.channel) entry += fmt::format("channel = {}\n", quoted_name("channel", *options.channel));
  entry += fmt::format("sha256 = \"{}\"\n", hash_of_key(key));

  if (options.as_json) {
    fmt::print("{}\n", boost::json::serialize(
                           boost::json::object{{"key", key}, {"sha256", hash_of_key(key)}, {"toml", entry}}));
  } else {
    fmt::print(
        "Give this key to its user. It is stored nowhere:\n\n{}\n\n"
        "Add this to each node's settings, and send the node SIGHUP:\n\n{}",
        key, entry);
  }
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
