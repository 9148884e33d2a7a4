#include "holdfast/persistence/postgres/binary_format.hpp"

#include <array>

#include <boost/endian/conversion.hpp>

#include "holdfast/persistence/storage_error.hpp"

namespace holdfast::postgres {
namespace {

struct type_ids {
  Oid single;
  Oid array;
};

/// int8, text and bytea, in the order of `cell::kind`.
type_ids ids_of(const sql::cell& value) {
  constexpr std::array<type_ids, 3> ids{{{20, 1016}, {25, 1009}, {17, 1001}}};
  return ids.at(static_cast<std::size_t>(value.type));
}

template <class Number>
void append_number(std::string& bytes, Number number) {
  boost::endian::native_to_big_inplace(number);
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_word(std::string& bytes, std::integral auto number) {
  append_number(bytes, static_cast<std::int32_t>(number));
}

void append_value(std::string& bytes, const sql::cell& value) {
  value.type == sql::cell::kind::integer ? append_number(bytes, value.number) : void(bytes += value.bytes);
}

std::string array_of(const sql::table& given, std::size_t column) {
  const std::span<const sql::cell> cells = given.cells();
  std::string bytes;
  append_word(bytes, 1);  // Dimensions.
  append_word(bytes, 1);  // It may have nulls.
  append_word(bytes, ids_of(cells[column]).single);
  append_word(bytes, given.height());
  append_word(bytes, 1);  // The first index.
  for (std::size_t at = column; at < cells.size(); at += given.width()) {
    const sql::cell& value = cells[at];
    if (value.is_null) {
      append_word(bytes, -1);
      continue;
    }
    append_word(bytes, value.type == sql::cell::kind::integer ? sizeof value.number : value.bytes.size());
    append_value(bytes, value);
  }
  return bytes;
}

class result_rows final : public sql::row_source {
public:
  explicit result_rows(result_ptr result) : result_(std::move(result)) {}

  bool next() override { return ++row_ < PQntuples(result_.get()); }
  bool is_null(int column) const override { return PQgetisnull(result_.get(), row_, column) != 0; }

  std::int64_t integer(int column) const override {
    const std::string_view value = bytes(column);
    const auto* first = reinterpret_cast<const unsigned char*>(value.data());
    switch (value.size()) {
      case 0: return 0;
      case sizeof(bool): return *first;
      case sizeof(std::int32_t): return boost::endian::load_big_s32(first);
      case sizeof(std::int64_t): return boost::endian::load_big_s64(first);
      default:
        throw storage_error{fmt::format("the column {} is no integer", PQfname(result_.get(), column))};
    }
  }

  std::string_view bytes(int column) const override {
    return {PQgetvalue(result_.get(), row_, column),
            static_cast<std::size_t>(PQgetlength(result_.get(), row_, column))};
  }

private:
  result_ptr result_;
  int row_ = -1;
};

}  // namespace

parameter_list as_parameters(std::span<const sql::cell> cells) {
  parameter_list list;
  for (const sql::cell& value : cells) {
    list.types.push_back(ids_of(value).single);
    std::optional<std::string>& bytes = list.values.emplace_back();
    if (!value.is_null) append_value(bytes.emplace(), value);
  }
  return list;
}

parameter_list as_arrays(const sql::table& given) {
  parameter_list list;
  for (std::size_t column = 0; column < given.width(); ++column) {
    list.types.push_back(ids_of(given.cells()[column]).array);
    list.values.emplace_back(array_of(given, column));
  }
  return list;
}

std::unique_ptr<sql::row_source> rows_of(result_ptr result) {
  return std::make_unique<result_rows>(std::move(result));
}

}  // namespace holdfast::postgres
