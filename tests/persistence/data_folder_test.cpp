#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

TEST_CASE("a data folder is used by one node at a time") {
  const cli::temporary_folder folder;
  std::optional<data_folder> first{folder.path() / "new" / "nested"};
  CHECK_THROWS_WITH(data_folder{folder.path() / "new" / "nested"}, Contains("in use by another node"));
  first.reset();
  CHECK_NOTHROW(data_folder{folder.path() / "new" / "nested"});
}

TEST_CASE("nodes of a cluster share a folder, each with its own index, but not with a lone node") {
  const cli::temporary_folder folder;
  std::optional<data_folder> first{std::in_place, folder.path(), true};
  const data_folder second{folder.path(), true};
  const std::filesystem::path first_index = first->index();
  CHECK(first_index != second.index());
  first.reset();
  CHECK(data_folder{folder.path(), true}.index() == first_index);
  CHECK_THROWS_WITH(data_folder{folder.path()}, Contains("in use by another node"));
}

TEST_CASE("a ledger that cannot be trusted is refused, and left as it is") {
  const cli::temporary_folder folder;
  const std::filesystem::path file = data_folder::ledger_in(folder.path());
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
    constexpr std::size_t page = 8192;
    write_file(file, std::string{intact}.replace(intact.size() - page, page, page, 'x'));
  }

  const std::string before = read_file(file);
  CHECK_THROWS_WITH(data_folder{folder.path()}.provide_ledger(), Contains(cause) && Contains(file.string()));
  CHECK(read_file(file) == before);
}

TEST_CASE("a folder that has lost its ledger is not taken for a new one") {
  const cli::temporary_folder folder;
  const std::filesystem::path trace = folder.path() / GENERATE("ledger.db-wal", "index.db");
  write_file(trace, "the last sales");
  CHECK_THROWS_WITH(data_folder{folder.path()}.provide_ledger(),
                    Contains("it is missing") && Contains(trace.string()));
  CHECK(read_file(trace) == "the last sales");
}

}  // namespace
}  // namespace holdfast::testing
