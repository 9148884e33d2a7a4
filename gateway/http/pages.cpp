#include "holdfast/gateway/http/pages.hpp"

#include <map>

#include <boost/algorithm/string/replace.hpp>

#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/render.hpp"

namespace holdfast::http {
namespace {

using text_table = std::map<std::string_view, std::string_view>;

const text_table& built_in_files() {
  static const text_table files{
#include "built_in_files.inc"
  };
  return files;
}

response built_in_file(std::string_view name) {
  static const text_table content_types{{"html", "text/html; charset=utf-8"},
                                        {"css", "text/css; charset=utf-8"},
                                        {"js", "text/javascript; charset=utf-8"},
                                        {"svg", "image/svg+xml"}};
  const auto file = built_in_files().find(name);
  const auto type = content_types.find(name.substr(name.rfind('.') + 1));
  if (file == built_in_files().end() || type == content_types.end())
    return render_problem(refusal(problem_code::not_found, "the console has no file {}", excerpt(name)));
  return {.content_type = type->second,
          .body = std::string{file->second},
          .headers = {{"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
                      {"X-Content-Type-Options", "nosniff"}}};
}

}  // namespace

response console_page() {
  return built_in_file("index.html");
}

response console_file(std::string_view name) {
  if (!name.empty() && name != "index.html") return built_in_file(name);
  // The page's links are relative to the folder above.
  response page = console_page();
  boost::replace_first(page.body, "<head>", R"(<head><base href="../">)");
  return page;
}

response openapi_document() {
  return {.body = std::string{built_in_files().at("openapi.json")}};
}

}  // namespace holdfast::http
