// A page of tables, which is what a diff and a summary are.
#pragma once

#include <vector>

#include "scanner/report/formats.hpp"

namespace hat {

struct Table {
  struct Row {
    std::vector<std::string> cells;
    Tone tone = Tone::plain;  ///< Of the first cell.
  };
  std::string title;
  std::vector<std::string> columns;
  std::vector<Row> rows;
  /// On a terminal, the columns from this one on get a line each: they are too wide to sit side by side.
  std::size_t stacked_from = std::string::npos;
  std::string note;
  /// On a terminal and without -v, the rest are only counted.
  std::size_t rows_shown = 20;
};

struct Sheet {
  std::string title;
  std::string conclusion;
  Tone tone = Tone::plain;
  std::vector<Table> tables;  ///< Those without rows are left out.
};

/// As text, Markdown or HTML.
std::string render(const Sheet& sheet, Format format, TextStyle style);

std::string render_html(const Sheet& sheet);
std::string render_markdown(const Sheet& sheet);

}  // namespace hat
