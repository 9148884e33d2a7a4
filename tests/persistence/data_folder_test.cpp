#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

TEST_CASE("a data folder is used by one node at a time") {
  const cli::temporary_folder folder;
  std::optional<sqlite::data_folder> first{folder.path() / "new" / "nested"};
  CHECK_THROWS_WITH(sqlite::data_folder{folder.path() / "new" / "nested"},
                    Contains("in use by another node"));
  first.reset();
  CHECK_NOTHROW(sqlite::data_folder{folder.path() / "new" / "nested"});
}

TEST_CASE("a ledger that cannot be trusted is refused, and left as it is") {
  const cli::temporary_folder folder;
  const std::filesystem::path file = sqlite::data_folder::ledger_in(folder.path());
  direct_ledger{folder.path()}.post(receive("A", 1));
  const std::string intact = read_file(file);

  std::string cause = "damaged";
  SECTION("newer") {
    tamper(file, "PRAGMA user_version = 99");
    cause = "newer version";
  }
  SECTION("another program's") {
    tamper(file, "PRAGMA application_id = 0");
    cause = "not a Holdfast ledger";
  }
  SECTION("overwritten") {
    write_file(file, std::string(intact.size(), 'x'));
  }
  SECTION("emptied") {
    write_file(file, "");
  }
  SECTION("cut short") {
    write_file(file, intact.substr(0, intact.size() / 2));
  }
  SECTION("with a bad page") {
    write_file(file, std::string{intact}.replace(intact.size() - 4096, 4096, 4096, 'x'));
  }

  const std::string before = read_file(file);
  CHECK_THROWS_WITH(sqlite::data_folder{folder.path()}, Contains(cause) && Contains(file.string()));
  CHECK(read_file(file) == before);
}

TEST_CASE("a folder that has lost its ledger is not taken for a new one") {
  const cli::temporary_folder folder;
  const std::filesystem::path trace = folder.path() / GENERATE("ledger.db-wal", "index.db");
  write_file(trace, "the last sales");
  CHECK_THROWS_WITH(sqlite::data_folder{folder.path()},
                    Contains("it is missing") && Contains(trace.string()));
  CHECK(read_file(trace) == "the last sales");
}

}  // namespace
}  // namespace holdfast::testing
