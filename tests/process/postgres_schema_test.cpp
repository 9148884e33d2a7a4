#include <catch2/catch.hpp>

#include "holdfast/persistence/sql/schema.hpp"
#include "support/postgres_server.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE_METHOD(postgres_server, "a change of schemas or of the search path makes no second ledger") {
  const auto identity_at = [](const std::string& address) {
    postgres::session db{{address}};
    sql::migrate(db);
    return sql::identity_of(db);
  };
  const std::string first = identity_at(url());

  connect()->execute("CREATE SCHEMA AUTHORIZATION CURRENT_USER");
  CHECK(identity_at(url()) == first);

  connect()->execute("ALTER ROLE shop SET search_path = shop");
  CHECK_THROWS_WITH(identity_at(url()), Catch::Contains("\"public\" has a ledger"));
  CHECK(identity_at(url() + "?options=-csearch_path%3Dpublic") == first);
  CHECK(identity_at(url() + "?options=-csearch_path%3Dshop") != first);
}

}  // namespace
}  // namespace holdfast::testing
