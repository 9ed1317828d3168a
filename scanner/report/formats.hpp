// A report in each of its forms. All are pure functions.
#pragma once

#include "scanner/model/report.hpp"
#include "scanner/report/text_page.hpp"

namespace hat {

/// Named by their extensions.
enum class Format { txt, json, html, md, xml, csv, prom };
HAT_ENUM_NAMES(Format, "txt", "json", "html", "md", "xml", "csv", "prom")

/// The format that an extension (without its dot) or a name such as "junit" stands for, in any letter case.
std::optional<Format> format_named(std::string_view name);
std::optional<Format> format_of_file(const std::string& path);

/// A report as it is sent: `json` is the whole of it, and `report` what this version understands of that.
struct Document {
  Json json;
  Report report;
};

std::string render(const Document& document, Format format, TextStyle style);

/// Indented, with each short list of values and each small record on one line.
std::string render_json(const Json& json);
std::string render_html(const Document& document);
std::string render_markdown(const Report& report);
std::string render_junit(const Report& report);
std::string render_csv(const Report& report);
std::string render_prometheus(const Report& report);

/// The tag that holds the JSON in an HTML report has this attribute.
inline constexpr std::string_view embedded_report_marker = R"(id="hattools-report")";

}  // namespace hat
