#include <catch2/catch.hpp>

#include "sheets/sheet_reading.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

TEST_CASE("Shopify's exports are read with no flags") {
  CHECK(sheet_read(
            "Handle,Option1 Value,SKU,Location,Available (not editable),On hand (current),On hand (new)\n"
            "bolt,M4,BOLT,Dock,1,8,\n"
            "bolt,M4,BOLT,Kiosk,not stocked,not stocked,\n"
            "bolt,M4,BOLT,Van,not stocked,not stocked,2\n"
            "nut,M4,NUT,Dock,3,3,0\n") == "BOLT@Dock=8 BOLT@Van=2 NUT@Dock=0");
  CHECK(sheet_read("Handle,SKU,COO,Location,Committed,Available,On hand\nbolt,BOLT,,Dock,2,1,3\n") ==
        "BOLT@Dock=3");
  CHECK(sheet_read("Handle,Variant SKU,Variant Inventory Qty\nbolt,'0099,4\nbolt,,\n") == "0099@main=4");

  const std::string by_location =
      "Handle,SKU,HS Code,COO,Warehouse,Stock,\nbolt,BOLT,,,5,Not stocked,\nn,NUT,,,1,2,\n";
  CHECK(sheet_read(by_location) == "BOLT@Warehouse=5 NUT@Stock=2 NUT@Warehouse=1");
  CHECK(sheet_read("Dock,COO,SKU,Handle,Notes\n3,,BOLT,bolt,12\n") == "BOLT@Dock=3");
  CHECK(sheet_read(by_location, {.quantity_columns = {"Stock"}}) == "NUT@Stock=2");
  CHECK(sheet_read(by_location, {.quantity_columns = {"Stock"}, .warehouse = "back"}) == "NUT@back=2");
}

TEST_CASE("other systems' exports are read with no flags, and the physical figure counts") {
  CHECK(sheet_read("source_code,sku,status,quantity\nn,BOLT,1,7.0000\ns,BOLT,0,2.0000\n") ==
        "BOLT@n=7 BOLT@s=0");
  CHECK(sheet_read("sku,status,qty,min_qty\nBOLT,0,7.0000,1\n") == "BOLT@main=7");
  CHECK(sheet_read("ID,SKU,In stock?,Stock\n1,BOLT,1,9\n2,BOLT-S,1,parent\n") == "BOLT@main=9");
  CHECK(
      sheet_read("item-name\tseller-sku\tquantity\tasin1\n\"Best\" bolt\tBOLT\t3\tB1\n\"Nut\tNUT\t4\tB2\n") ==
      "BOLT@main=3 NUT@main=4");
  CHECK(sheet_read("sku\tasin\tafn-fulfillable-quantity\tafn-warehouse-quantity\nBOLT\tB1\t3\t5\n") ==
        "BOLT@main=5");
  CHECK(sheet_read("Internal Reference,Forecasted Quantity,Quantity On Hand\nBOLT,1.0,2.0\n") ==
        "BOLT@main=2");
  CHECK(sheet_read("default_code,free_qty,qty_available\nBOLT,1.0,2.0\n") == "BOLT@main=2");
  CHECK(
      sheet_read("Location,Product,Quantity On Hand,Counted Quantity\nWH/Stock,[BOLT] Bolt [M4],6.0,0.0\n") ==
      "BOLT@WH/Stock=6");
  CHECK(sheet_read("仓库,商品代码,可销数,数量\n南仓,007,1,4\n") == "007@南仓=4");
  CHECK(sheet_read("Item_Code,Location,Warehouse,Qty (pcs)\nBOLT,A-3,north,4\n") == "BOLT@north=4");
}

TEST_CASE("a sheet knows whether its figure is net of open orders") {
  for (const char* text : {"SKU,In stock?,Stock\nA,1,1", "sku\tasin\tquantity\nA\tB\t1", "sku,available\nA,1",
                           "Handle,SKU,COO,Dock\na,A,,1", "Variant SKU,Variant Inventory Qty\nA,1"}) {
    CHECK(sheet_of(text).layout.is_net);
  }
  for (const char* text : {"sku,quantity\nA,1", "sku,asin,available,on hand\nA,B,1,1"})
    CHECK_FALSE(sheet_of(text).layout.is_net);
}

TEST_CASE("headers that are unknown or in doubt are refused, naming the flags") {
  const std::string foreign = "Inventaire\nRéf;Dépôt;Qté\nBOLT;nord;4\n";
  CHECK_THAT(sheet_read(foreign),
             Contains("--sku-column") && Contains("--quantity-column") && Contains("'Réf', 'Dépôt', 'Qté'"));
  CHECK(sheet_read(foreign, {"réf", {"Qté"}, "Dépôt"}) == "BOLT@nord=4");
  CHECK_THAT(sheet_read(foreign, {"Réf", {"Qte"}}), Contains("no column 'Qte'"));
  CHECK_THAT(sheet_read(foreign, {"Réf", {"Qté"}, "Lieu"}), Contains("--warehouse-column 'Lieu'"));
  CHECK_THAT(sheet_read("sku,on hand,counted\nA,1,2\n"),
             Contains("'counted'") && Contains("--quantity-column"));
  CHECK_THAT(sheet_read("sku|qty\nA|1\n"), Contains("--separator"));
  CHECK(sheet_read("sku|qty\nA|1\n", {.separator = '|'}) == "A@main=1");
}

TEST_CASE("a file that only resembles Shopify's has no column taken for a location") {
  const char* text =
      GENERATE("Handle,SKU,Option1 Value,Dock\nb,BOLT,M4,3\n",
               "Handle,SKU,COO,Barcode,Dock\nb,BOLT,,4006,3\n", "Handle,Shelf,SKU,COO,Dock\nb,12,BOLT,,3\n");
  CHECK_THAT(sheet_read(text, {.skips_invalid = true}), Contains("found no column of quantities"));
}

TEST_CASE("Loyverse's and Square's exports have a column for each location") {
  CHECK(sheet_read("Handle,SKU,Option 1 value,Barcode,Quantity of included item,Track stock,Price [Pier],"
                   "In stock [Pier],Low stock [Pier],In stock [Old Town]\n"
                   "bolt,100,,4006381333931,,Y,2.00,7.000,1,0\n"
                   "tea,101,,,,N,3.00,0,,0\n") == "100@Old Town=0 100@Pier=7");
  const std::string square =
      "Token,SKU,Price,Current Quantity Pier,New Quantity Pier,Stock Alert Count Pier,Current Quantity Van,"
      "New Quantity Van\nX,BOLT,2,7,,1,2,5\n";
  CHECK(sheet_read(square) == "BOLT@Pier=7 BOLT@Van=5");
  CHECK(sheet_read(square, {.quantity_columns = {"Current Quantity Van"}}) == "BOLT@Van=2");
  CHECK_THAT(sheet_read("SKU,In stock [kg]\nA,1\n"), Contains("found no column of quantities"));
}

TEST_CASE("a marketplace's own numbers and lists are no SKUs") {
  CHECK(sheet_read(
            "Item number,Variation details,Custom label (SKU),Available quantity,Sold quantity\n"
            "1101,Size=M4;M5,BOLT,9,1\n1101,Size=M4,BOLT-4,5,1\n1101,Size=M5,BOLT-5,4,0\n1102,,,3,0\n") ==
        "BOLT-4@main=5 BOLT-5@main=4");
  CHECK_THAT(sheet_read("Item number,Available quantity,Watchers\n1101,9,1\n"),
             Contains("no column of SKUs"));
  CHECK_THAT(sheet_read("Item number,Our SKU,Quantity\n1101,BOLT,9\n"),
             Contains("'Our SKU'") && Contains("--sku-column"));
  CHECK(sheet_read("Item number,Quantity\n1101,9\n") == "1101@main=9");

  const std::string etsy = "TITLE,QUANTITY,VARIATION 1 VALUES,SKU\nBolt,9,\"4,5\",\"B-4,B-5\"\nNut,2,,NUT\n";
  CHECK_THAT(sheet_read(etsy), Contains("refused") && Contains("'B-4,B-5'"));
  CHECK(sheet_read(etsy, {.skips_invalid = true}) == "NUT@main=2");
}

TEST_CASE("a list of orders is not taken for stock") {
  const std::string orders = "amazon-order-id\tsku\tquantity\n1-1\tBOLT\t2\n";
  CHECK_THAT(sheet_read(orders), Contains("units ordered"));
  CHECK(sheet_read(orders, {.quantity_columns = {"quantity"}}) == "BOLT@main=2");
}

TEST_CASE("units that cannot be sold are left out, and the report says so") {
  const std::string shopify =
      "Handle,SKU,Location,Unavailable (not editable),On hand (current),On hand (new)\n"
      "b,BOLT,Dock,2,9,\nn,NUT,Dock,2,9,5\np,PIN,Dock,4,3,\nt,TACK,Dock,0,3,\n";
  CHECK(sheet_read(shopify) == "BOLT@Dock=7 NUT@Dock=3 PIN@Dock=0 TACK@Dock=3");
  CHECK(sheet_of(shopify).remarks.count(sheets::remark::unsellable) == 3);
  CHECK_THAT(sheet_read(shopify + "w,WIRE,Dock,some,3,\n"), Contains("'some' is not a number"));
  CHECK(sheet_read("sku\tasin\tafn-warehouse-quantity\tafn-unsellable-quantity\nBOLT\tB1\t9\t4\n") ==
        "BOLT@main=5");
  CHECK(sheet_read("seller-sku\tWarehouse-Condition-code\tQuantity "
                   "Available\nBOLT\tSELLABLE\t5\nBOLT\tUNSELLABLE\t4\n",
                   {.sums_repeats = true}) == "BOLT@main=5");
}

TEST_CASE("WooCommerce's figure is net in any language") {
  const sheets::sheet_options flags{"Artikelnummer", {"Bestand"}};
  CHECK(sheet_of("Artikelnummer,Vorrätig?,Bestand\nA,1,4\n", flags).layout.is_net);
  CHECK(sheet_of("ID,Typ,Artikelnummer,Bestand\n7,simple,A,4\n", flags).layout.is_net);
  CHECK_FALSE(sheet_of("ID,Typ,Artikelnummer,Bestand\n7,Tasse,A,4\n", flags).layout.is_net);
}

TEST_CASE("several columns of quantities each name a warehouse") {
  const std::string text = "SKU,Location,Dock,Van\nBOLT,A-3,3,\nNUT,A-4,1,2\n";
  CHECK(sheet_read(text, {.quantity_columns = {"dock", "#4"}}) == "BOLT@Dock=3 NUT@Dock=1 NUT@Van=2");
  CHECK_THAT(sheet_read(text, {.quantity_columns = {"Dock", "Shed"}}), Contains("no column 'Shed'"));
  CHECK_THAT(sheet_read(text, {.quantity_columns = {"Dock", "#3"}}), Contains("twice"));
  CHECK_THAT(sheet_read(text, {"SKU", {"Dock", "Van"}, "Location"}),
             Contains("--warehouse-column does not fit"));
}

TEST_CASE("a column may be picked by its number") {
  const std::string twins = "Inventur\nOrt;Ort;Nr;Menge\nNord;Regal;BOLT;4\n";
  CHECK_THAT(sheet_read(twins, {"Nr", {"Menge"}, "Ort"}), Contains("'#1'") && Contains("'#2'"));
  CHECK(sheet_read(twins, {"#3", {"#4"}, "#1"}) == "BOLT@Nord=4");
  CHECK_THAT(sheet_read(twins, {"#3", {"#5"}}), Contains("no column '#5'"));
  CHECK_THAT(sheet_read(twins, {"#0", {"#4"}}), Contains("no column '#0'"));
  CHECK_THAT(sheet_read("BOLT,4\nNUT,2\n", {"#1", {"#2"}}), Contains("add a row of headers"));
}

}  // namespace
}  // namespace holdfast::testing
