#include "holdfast/cli/sheets/stock_sheet.hpp"

#include <fstream>

#include <catch2/catch.hpp>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/csv_writer.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/cli/temporary_folder.hpp"
#include "sheets/sheet_reading.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;
using sheets::remark;

std::string quantity_read(const std::string& cell, char separator, std::optional<char> decimal_mark = {}) {
  const std::string result =
      sheet_read(fmt::format("sku{0}qty\nA{0}\"{1}\"\n", separator, cell), {.decimal_mark = decimal_mark});
  return result.starts_with("A@main=") ? result.substr(7) : result;
}

TEST_CASE("a row's warehouse is its own, else the flag's, else main") {
  const std::string text = "sku,location,qty\nA,north,1\nB,,2\n";
  CHECK(sheet_read(text) == "A@north=1 B@main=2");
  CHECK(sheet_of(text).remarks.count(remark::no_warehouse) == 1);
  CHECK(sheet_read(text, {.warehouse = "south"}) == "A@north=1 B@south=2");
  CHECK(sheet_read(text, {.warehouse_column = "", .warehouse = "south"}) == "A@south=1 B@south=2");
  CHECK_THAT(sheet_read(text, {.warehouse = ""}), Contains("--warehouse must not be empty"));
}

TEST_CASE("a sheet as people save it reads the same as a clean one") {
  const char* text =
      GENERATE("sku,quantity\n007,4\nNUT,2\n", "sku;quantity\r\n007;4\r\nNUT;2",
               "sku\tnote\tquantity\r007\t\t4\rNUT\t\t2\r",
               "\xef\xbb\xbf\"SKU\",\"QUANTITY\"\n\"007\",\"4\"\n\"NUT\",\"2\"\n",
               "sep=;\nStock, by shelf, in May;\n\n;;\n;Sku;Qty\n;007;4\n;;\n;BOLT\n;NUT;2;;\n",
               " sku\t, quantity \n\t007 ,\" 4 \"\n\"NUT\u00a0\" , 2\t\n",
               "sku,name,qty\n007,12\" ruler,4\nNUT,\"a \"\"b\"\",\nc\",2\n",
               "sku,qty\n=\"007\",4\nsku,qty\nNUT,2\nTotal,6\n");
  CAPTURE(text);
  CHECK(sheet_read(text) == "007@main=4 NUT@main=2");
}

TEST_CASE("a quote that would swallow rows, or a cell that spills, is refused") {
  CHECK_THAT(sheet_read("sku,qty,name\nA,1,\"open\nB,2,b\n"), Contains("row 2 opens a quote"));
  CHECK_THAT(sheet_read("sku,qty,name\nA,1,\"open\nB,2,\"b\"\n"), Contains("row 2 opens a quote"));
  CHECK_THAT(sheet_read("sku\tasin\tproduct-name\tprice\tsize\tquantity\nA\tB1\t\"two\nlines\"\t9\t4\t1\n"),
             Contains("row 2 has a tab or a line break"));
  CHECK_THAT(sheet_read("sku,qty\nA,1,200\n"), Contains("row 2") && Contains("'200' lies past"));
}

TEST_CASE("quantities are read by the file's marks, and never rounded") {
  CHECK(quantity_read("12.00", ',') == "12");
  CHECK(quantity_read("1,200", ',') == "1200");
  CHECK(quantity_read("1,200.0", '\t') == "1200");
  CHECK(quantity_read("1,20,000", ',') == "120000");
  CHECK(quantity_read("+1\u202f200", ',') == "1200");
  CHECK(quantity_read("１，２００．０", ',') == "1200");
  CHECK(quantity_read("－３", ',') == "0");
  CHECK(quantity_read("12,00", ';') == "12");
  CHECK(quantity_read("12.0", ';') == "12");
  CHECK(quantity_read("1.200,00", ';') == "1200");
  CHECK(quantity_read("1.200.000", ';') == "1200000");
  CHECK(quantity_read("1'200", ';') == "1200");
  CHECK_THAT(quantity_read("1.000", ';'), Contains("--decimal-mark") && Contains("'1.000'"));
  CHECK_THAT(quantity_read("1,000", ';'), Contains("--decimal-mark"));
  CHECK(quantity_read("1.000", ';', ',') == "1000");
  CHECK(quantity_read("1.000", ';', '.') == "1");
  CHECK_THAT(quantity_read("12,00", ','), Contains("--decimal-mark"));
  CHECK_THAT(quantity_read("1.0000000000000000001", ','), Contains("not a whole number"));
  CHECK_THAT(quantity_read("1000000000001", ','), Contains("more than"));
  CHECK_THAT(quantity_read("99999999999999999999", ','), Contains("more than"));
  for (const char* cell : {"-", ".", "()", "n/a", "1 2", "0,500", "1,", "4 pcs", "--4", "1.2E+03", "1.2.3"})
    CHECK_THAT(quantity_read(cell, ','), Contains("not a number"));
}

TEST_CASE("rows with no count are skipped, negative ones are 0, and both are reported") {
  const std::string text = "sku,qty\n,4\nA,\nB,not stocked\nC,-3\nD,'-1.0\nE,(2)\nF,-0\nF,0\n";
  CHECK(sheet_read(text) == "C@main=0 D@main=0 E@main=0 F@main=0");
  const sheets::stock_sheet sheet = sheet_of(text);
  CHECK(sheet.rows == 8);
  for (const remark kind : {remark::no_sku, remark::no_quantity, remark::not_stocked, remark::duplicate})
    CHECK(sheet.remarks.count(kind) == 1);
  CHECK_THAT(sheets::example_lines(sheet.remarks.all().at(remark::negative)),
             Contains("row 5: 'C' in 'main': '-3'") && Contains("'D'") && Contains("'E'"));
}

TEST_CASE("invalid rows refuse the whole file, unless they are to be skipped") {
  const std::string text = "sku,qty\r\nA,2.5\r\n\r\nB,many\r\nC,1\r\nD,7\r\nC,3\r\n4.00638E+12,1\r\n" +
                           std::string(129, 'x') + ",1\r\nE\033[2J,1\r\nD,7\nD,7\nD,7\nD,7\nD,7\nD,7\n";
  CHECK_THAT(sheet_read(text), Contains("7 invalid rows") && Contains("row 2: 'A' in 'main': '2.5'") &&
                                   Contains("row 4: 'B' in 'main': 'many'") &&
                                   Contains("row 5: 'C' in 'main' is 1 here, but 3 in row 7") &&
                                   Contains("rounded") && Contains("E\\u001b[2J") && !Contains("\033") &&
                                   Contains("--skip-invalid"));
  CHECK(sheet_read(text, {.skips_invalid = true}) == "D@main=7");

  std::string many = "sku,qty\n";
  for (int at = 0; at < 1'000; ++at) many += "A,x\n";
  CHECK_THAT(sheet_read(many), Contains("and 980 more"));
}

TEST_CASE("where most rows are invalid, skipping them is neither advised nor obeyed") {
  const sheets::sheet_options options{.skips_invalid = GENERATE(false, true)};
  CHECK_THAT(sheet_read("sku,qty\nA,9.99\nB,4.50\nC,12.00\nD,\nE,\n", options),
             Contains("Most rows are invalid") && !Contains("--skip-invalid"));
  CHECK_THAT(sheet_read("sku,name,east,west\nA,Bolt,1,2\nB,Nut,3,4\n",
                        {.quantity_columns = {"name", "east", "west"}, .skips_invalid = true}),
             Contains("2 invalid rows"));
}

TEST_CASE("a refusal of rows says which columns were read") {
  const char* rows = GENERATE("", "A;x\n", "A;1.000\n", ";1\n", "A;1\nA;2\n", "A;\"1\n");
  CHECK_THAT(sheet_read(std::string{"Item code;Qty\n"} + rows),
             Contains("refused") && Contains("SKUs from 'Item code', quantities from 'Qty'"));
}

TEST_CASE("the rows of one stock are added up only on request") {
  const std::string lots = "sku,warehouse,qty\nA,n,20\nB,n,4\nA,n,5\nA,s,5\nB,n,4\nA,n,-2\nC,n,1\nC,n,-3\n";
  CHECK_THAT(sheet_read(lots), Contains("refused") && Contains("--sum"));
  CHECK_THAT(sheets::words_for(remark::duplicate).meaning, Contains("--sum"));
  CHECK(sheet_read(lots, {.sums_repeats = true}) == "A@n=23 A@s=5 B@n=8 C@n=0");
  CHECK(sheet_read("sku,qty\nA,1\nA,x\nB,1\nB,2\n", {.sums_repeats = true, .skips_invalid = true}) ==
        "B@main=3");
  CHECK_THAT(sheet_read("sku,qty\nA,1000000000000\nA,1\n", {.sums_repeats = true}),
             Contains("sum is beyond"));
}

TEST_CASE("an encoding is named, never guessed") {
  const std::string western = "sku,qty\nA,1\nCAF\xc9,2\n";
  CHECK_THAT(sheet_read(western), Contains("line 3") && Contains("--encoding"));
  CHECK(sheet_read(western, {.encoding = "windows-1252"}) == "A@main=1 CAFÉ@main=2");
  CHECK_THAT(sheet_read(western, {.encoding = "runes"}), Contains("'runes' is not known"));
  CHECK_THAT(sheet_read("sku,qty\nA,1\n\xe4\xbb"), Contains("--encoding"));

  std::string wide;
  for (const char letter : std::string_view{"sku\tqty\r\nA\t1\r\n"}) wide += {letter, '\0'};
  CHECK_THAT(sheet_read(wide), Contains("--encoding"));
  CHECK(sheet_read("\xff\xfe" + wide, {.encoding = "UTF-16"}) == "A@main=1");
}

TEST_CASE("characters and cells may straddle the pieces in which a file is read") {
  std::string note;
  for (int at = 0; at < 1'200'000; ++at) note += "仓";
  CHECK(sheet_read("sku,note,qty\nA,\"" + note + "\",1\nB,,2") == "A@main=1 B@main=2");
}

TEST_CASE("a file with nothing to import, or too much, is refused with the reason") {
  CHECK_THAT(sheet_read(""), Contains("empty"));
  CHECK_THAT(sheet_read("sku,qty\n\n"), Contains("no rows"));
  CHECK_THAT(sheet_read("sku,qty\n,1\n,2\nA,\n"), Contains("no SKU: 2") && Contains("no quantity: 1"));

  std::string text = "sku,qty\n";
  for (std::int64_t at = 0; at <= sheets::sheet_rows_max; ++at) text += "A\n";
  CHECK_THAT(sheet_read(text), Contains("limit of 5,000,000 rows"));

  const cli::temporary_folder folder;
  CHECK_THROWS_WITH(sheets::read_stock_sheet(folder.path() / "big.csv", {}), Contains("cannot read"));
  std::ofstream{folder.path() / "big.csv"} << "sku,qty\n";
  resize_file(folder.path() / "big.csv", sheets::sheet_bytes_max + 1);
  CHECK_THROWS_WITH(sheets::read_stock_sheet(folder.path() / "big.csv", {}), Contains("limit of 1 GiB"));
}

TEST_CASE("every written name reads back the same, and none starts a formula") {
  std::vector<std::string> names{"", "Total", "1E+5", "\u00a0a\u3000", "＝1"};
  for (std::size_t at = 0; at < names.size(); ++at) {
    for (const char letter : std::string_view{"=-' \",0a"})
      if (names[at].size() < 4) names.push_back(names[at] + letter);
  }
  names.erase(names.begin());
  std::sort(names.begin(), names.end());

  const cli::temporary_folder folder;
  sheets::csv_writer out{folder.path() / "names.csv", true};
  for (const char* column : {"sku", "warehouse", "on_hand"}) out.add(column);
  out.end_row();
  for (const std::string& text : names) {
    REQUIRE(sheets::guarded(text).find_first_of("=+-@ ") != 0);
    out.add(text);
    out.add(text);
    out.add(1);
    out.end_row();
  }
  out.finish();

  const sheets::stock_sheet sheet = sheets::read_stock_sheet(folder.path() / "names.csv", {});
  REQUIRE(sheet.counts.size() == names.size());
  for (std::size_t at = 0; at < names.size(); ++at) {
    REQUIRE(sheet.counts[at].sku == names[at]);
    REQUIRE(sheet.counts[at].warehouse == names[at]);
  }
}

TEST_CASE("a file's text cannot steer the terminal") {
  CHECK(sheets::printable("杯\033[0m\r\xc2\x9b\xff") == R"(杯\u001b[0m\u000d\u009b\xff)");
}

}  // namespace
}  // namespace holdfast::testing
