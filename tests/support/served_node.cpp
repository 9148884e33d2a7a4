#include "support/served_node.hpp"

#include <csignal>
#include <iterator>
#include <sstream>

#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>

#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::testing {

served_node::served_node(std::vector<std::string> variables) : variables_(std::move(variables)) {
  // No test depends on how fast the machine is. The first of two equal names counts.
  variables_.insert(variables_.end(), {"HOLDFAST_LIMITS_WAIT_MS=60000", "HOLDFAST_LIMITS_STALL_MS=60000"});
  start();
}

served_node::~served_node() {
  if (process && std::uncaught_exceptions() == 0) stop();
}

void served_node::stop() {
  process->signal(SIGTERM);
  const int status = process->wait();
  INFO(process->output());
  CHECK(status == 0);
}

void served_node::start() {
  process.emplace(
      HOLDFAST_PROGRAM,
      std::vector<std::string>{"--data", data(), "--http", to_text(http), "--resp", to_text(resp)},
      variables_);
  http = process->http;
  resp = process->resp;
  wait_until([&] { return get("/readyz").status == 200; }, "the node is ready");
}

void served_node::kill() {
  process.reset();
}

cli::http_client::reply served_node::call(const std::string& method, const std::string& target,
                                          const std::string& body) const {
  return cli::http_client{url()}.call(method, target, body);
}

std::string served_node::say(const std::string& line) const {
  std::istringstream words{line};
  cli::resp_client link{resp};
  link.send({std::istream_iterator<std::string>{words}, {}});
  return link.receive();
}

std::int64_t served_node::sql(const char* query) const {
  sqlite::database ledger{data_folder::ledger_in(data()), sqlite::database::access::read};
  return ledger.value<std::int64_t>(query).value_or(0);
}

std::string outcome(const cli::http_client::reply& reply) {
  const boost::json::object& body = reply.body.as_object();
  const char* field = body.contains("code") ? "/code" : "/state";
  return std::to_string(reply.status) + (body.contains(field + 1) ? " " + text_at(reply, field) : "");
}

std::string text_at(const cli::http_client::reply& reply, std::string_view json_pointer) {
  const boost::json::value& found = reply.body.at_pointer(json_pointer);
  return found.is_string() ? std::string{found.get_string()} : boost::json::serialize(found);
}

}  // namespace holdfast::testing
