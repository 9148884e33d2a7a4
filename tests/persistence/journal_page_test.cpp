#include "holdfast/persistence/journal/journal_page.hpp"

#include <catch2/catch.hpp>

#include "holdfast/persistence/storage_error.hpp"

namespace holdfast::testing {
namespace {

stored_page page_of_three(std::string movements) {
  return {.last = 13, .first = 11, .movements = std::move(movements)};
}

TEST_CASE("a page gives each movement its run's fields, and unescapes its text") {
  const journal_page page{page_of_three(
      R"([[0,"ship","paid","outside",[["A\"\\\u00e9",2],["B",1,"van\t1"]],"SO-1",null,"till",null,-5],)"
      R"([2,"adjust","outside","free",[["é",7]],null,null,null,"PO-1"]])")};
  CHECK(page.at(11).sku == "A\"\\é");
  CHECK(page.at(11).warehouse == "main");
  CHECK(page.at(12).warehouse == "van\t1");
  for (const position at : {11, 12}) {
    CHECK(page.at(at).why == cause::ship);
    CHECK(page.at(at).reservation == "SO-1");
    CHECK(page.at(at).channel.empty());
    CHECK(page.at(at).key == "till");
    CHECK(page.at(at).happened_at == instant{millis{-5}});
  }
  CHECK(page.at(13).sku == "é");
  CHECK(page.at(13).quantity == 7);
  CHECK(page.at(13).target == account::free);
  CHECK(page.at(13).change == "PO-1");
  CHECK(page.at(13).reservation.empty());
  CHECK_FALSE(page.at(13).happened_at);
}

TEST_CASE("a page whose movements have another shape is damaged") {
  const std::string movements = GENERATE(
      R"({"a":1})", R"("text")", "1234", "null", "[1, 2]", "[[], []]", R"([[0,"ship","paid","outside"]])",
      R"([[0,"ship","paid","outside",[["A",1]]]] [])", R"([[0,"ship","paid","outside",[["A",1]]])",
      R"([[0,"fly","paid","outside",[["A",1]]]])", R"([[0,null,"paid","outside",[["A",1]]]])",
      R"([["ship","paid","outside",[["A",1]]]])", R"([[-1,"ship","paid","outside",[["A",1]]]])",
      R"([[3,"ship","paid","outside",[["A",1]]]])", R"([[2,"ship","paid","outside",[["A",1],["B",1]]]])",
      R"([[0,"ship","paid","outside",["A",1]]])", R"([[0,"ship","paid","outside",[["A"]]]])",
      R"([[0,"ship","paid","outside",[["A",1.5]]]])", R"([[0,"ship","paid","outside",[["A","1"]]]])",
      R"([[0,"ship","paid","outside",[["A",[1]]]]])", R"([[0,"ship","paid","outside",[["A",1]],7]])");
  CAPTURE(movements);
  CHECK_THROWS_WITH(journal_page{page_of_three(movements)}, Catch::Contains("ends at 13 is damaged"));
}

}  // namespace
}  // namespace holdfast::testing
