#include "holdfast/cli/sheets/xml_archive.hpp"

#include <exception>
#include <utility>

#include <expat.h>
#include <zip.h>

#include "holdfast/cli/sheets/limits.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

constexpr std::size_t unpacked_piece_bytes = std::size_t{256} << 10;
constexpr int xml_depth_max = 100;

std::string_view local_name(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

class xml_parser {
public:
  explicit xml_parser(const xml_visitor& visitor) : visitor_(visitor) {
    if (!parser_) throw std::bad_alloc{};
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), shielded<&xml_parser::on_start>, shielded<&xml_parser::on_end>);
    XML_SetCharacterDataHandler(parser_.get(), shielded<&xml_parser::on_text>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), shielded<&xml_parser::on_doctype>);
  }

  /// An empty piece is the end. Returns whether the visitor wants more.
  bool feed(std::string_view piece) {
    bytes_since_tag_ += piece.size();
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (has_stopped_) return false;
    if (status != XML_STATUS_OK) refuse_damaged_workbook(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    if (bytes_since_tag_ > cell_bytes_max)
      give_up("the workbook has a cell of over {} MiB", cell_bytes_max >> 20);
    return !piece.empty();
  }

private:
  /// Keeps what a handler throws until Expat, which is C, has returned.
  template <auto Handler, class... Values>
  static void shielded(void* context, Values... values) {
    auto& self = *static_cast<xml_parser*>(context);
    if (self.has_stopped_) return;
    try {
      std::invoke(Handler, self, values...);
    } catch (...) {
      self.failure_ = std::current_exception();
      self.stop();
    }
  }

  void on_start(const char* name, const char** attributes) {
    if (++depth_ > xml_depth_max) refuse_damaged_workbook("its XML is nested too deeply");
    visitor_.on_start({local_name(name), attributes});
    pass_tag();
  }

  void on_end(const char* name) {
    --depth_;
    visitor_.on_end(local_name(name), text_);
    pass_tag();
  }

  void on_text(const char* text, int size) { text_.append(text, size); }

  /// Its entities could unpack to any size.
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
  void on_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/, int /*has_subset*/) {
    refuse_damaged_workbook("its XML has a DOCTYPE");
  }

  void pass_tag() {
    text_.clear();
    bytes_since_tag_ = 0;
    if (visitor_.has_enough()) stop();
  }

  void stop() {
    has_stopped_ = true;
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  const xml_visitor& visitor_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::string text_;
  std::size_t bytes_since_tag_ = 0;
  int depth_ = 0;
  bool has_stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void refuse_damaged_workbook(std::string_view cause) {
  give_up("the workbook is damaged ({}); save it again, as .xlsx or as CSV", printable(cause));
}

std::string_view xml_tag::attribute(std::string_view wanted) const {
  for (const char** each = attributes_; *each != nullptr; each += 2)
    if (local_name(each[0]) == wanted) return each[1];
  return {};
}

xml_archive::xml_archive(const std::filesystem::path& file)
    : archive_(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
  if (!archive_) refuse_damaged_workbook("it is no whole zip file");
  std::uint64_t room = sheet_bytes_max;
  zip_stat_t entry;
  for (zip_uint64_t index = 0; zip_stat_index(archive_.get(), index, 0, &entry) == 0; ++index) {
    if (entry.size > room)
      give_up("unpacked, the workbook is larger than the limit of {} GiB; split it", sheet_bytes_max >> 30);
    room -= entry.size;
  }
}

bool xml_archive::has(const std::string& part) const {
  return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void xml_archive::read(const std::string& part, const xml_visitor& visitor) const {
  zip_stat_t entry;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &entry) != 0)
    refuse_damaged_workbook("it lacks " + part);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> packed{
      zip_fopen_index(archive_.get(), entry.index, 0), zip_fclose};
  if (!packed) refuse_damaged_workbook(zip_strerror(archive_.get()));

  xml_parser parser{visitor};
  std::string piece(unpacked_piece_bytes, '\0');
  for (zip_uint64_t left = entry.size;;) {
    const zip_int64_t fresh = zip_fread(packed.get(), piece.data(), piece.size());
    if (fresh < 0) refuse_damaged_workbook(zip_file_strerror(packed.get()));
    if (std::cmp_greater(fresh, left)) refuse_damaged_workbook(part + " is larger than it claims");
    left -= fresh;
    if (!parser.feed({piece.data(), static_cast<std::size_t>(fresh)})) return;
  }
}

}  // namespace holdfast::sheets
