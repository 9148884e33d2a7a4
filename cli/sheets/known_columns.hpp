#pragma once

#include <array>
#include <string_view>

/// What systems and people call their columns, as keys of `header_names`. In an array the best come first,
/// and two columns of one rank are a doubt that the user must settle.
namespace holdfast::sheets::known {

/// Odoo's "[SKU] Name".
inline constexpr std::string_view product_label = "product productid productvariant displayname";

inline constexpr std::array<std::string_view, 3> sku{
    "sku",
    "variantsku sellersku merchantsku msku itemsku productsku skucode skunumber skuno stockkeepingunit "
    "internalreference defaultcode productinternalreference productiddefaultcode sku编码 "
    "customlabelsku customlabel",
    "商品代码 商品编码 存货编码 物料编码 itemcode productcode stockcode"};

/// For a file with none of those.
inline constexpr std::array<std::string_view, 3> likely_sku{
    "商家编码 商品编号 货品编号 skuid itemnumber itemno partnumber partno articlenumber", "货号",
    product_label};

inline constexpr std::array<std::string_view, 3> warehouse{
    "warehouse warehousename sourcecode 仓库 仓库名称", "warehousecode warehouseid whse wh 仓库代码 仓库编码",
    "location locationname locationcode locationid stocklocation depot site"};

inline constexpr std::string_view counted_quantity =
    "counted countedquantity countedqty quantitycounted qtycounted physicalcount 盘点数量 实盘数量";

inline constexpr std::string_view physical_quantity =
    "onhand onhandcurrent quantityonhand qtyonhand onhandquantity onhandqty stockonhand unitsonhand qoh soh "
    "physicalstock physicalquantity physicalqty inventoriedquantity afnwarehousequantity "
    "实际库存 实际库存数 实物库存 在库数量 现存量 结存数量";

inline constexpr std::string_view plain_quantity =
    "quantity qty stockquantity stockqty quantityinstock qtyinstock inventoryquantity inventoryqty "
    "variantinventoryqty 数量 库存数量 库存数 库存量";

/// These could as well be the name of a location.
inline constexpr std::string_view vague_quantity =
    "stock stocklevel stockcount currentstock instock unitsinstock inventory count units 库存";

inline constexpr std::string_view net_quantity =
    "available availablenoteditable availablequantity availableqty availablestock quantityavailable "
    "qtyavailable salablequantity freetousequantity freeqty afnfulfillablequantity mfnfulfillablequantity "
    "可用库存 可用数量 可用数 可销数 可售库存";

inline constexpr std::string_view new_quantity = "onhandnew";

// Columns that show which system wrote a file.
inline constexpr std::string_view of_amazon = "asin asin1 sellersku fnsku fulfillmentchannel";
inline constexpr std::string_view amazon_prose = "itemname itemdescription itemnote productname";
inline constexpr std::string_view amazon_condition = "warehouseconditioncode disposition detaileddisposition";
inline constexpr std::string_view of_ebay =
    "customlabelsku customlabel variationdetails watchers listingsite ebaycategory1name";
inline constexpr std::string_view of_etsy = "variation1type variation1values";
inline constexpr std::string_view of_orders =
    "orderid ordernumber orderno orderdate amazonorderid salesrecordnumber 订单号 订单编号";
inline constexpr std::string_view of_woocommerce = "instock? lowstockamount backordersallowed?";
inline constexpr std::string_view of_shopify_products = "variantinventoryqty urlhandle";
inline constexpr std::string_view of_shopify_inventory =
    "handle title option1name option1value option2name option2value option3name option3value sku hscode coo";

/// Beside Shopify's own columns, these show that the others are not all locations.
inline constexpr std::string_view never_a_location =
    "price cost costperitem barcode ean upc gtin weight grams vendor total location shelf bin binname "
    "incoming "
    "committed "
    "unavailable incomingnoteditable committednoteditable unavailablenoteditable";

}  // namespace holdfast::sheets::known
