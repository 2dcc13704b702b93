#include "host/io/write/fields.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "stratawalk/error.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

std::string dump(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

/// Whether every format takes the text as it is, as it does nearly every gene's name.
bool is_plain(std::string_view text) {
  const auto is_alphanumeric = [](char c) {
    return (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
  };
  return !text.empty() && is_alphanumeric(text[0]) && std::ranges::all_of(text, [&](char c) {
    return is_alphanumeric(c) || c == '-' || c == '.' || c == '_';
  });
}

void append_xml(std::string& out, std::string_view text) {
  constexpr std::string_view kMarkup = "&<>\"";
  constexpr std::array kEntities{"&amp;", "&lt;", "&gt;", "&quot;"};
  while (!text.empty()) {
    // XML 1.0 cannot hold control characters or these two, even escaped.
    const bool is_noncharacter = text.starts_with("\uFFFE") || text.starts_with("\uFFFF");
    if (is_noncharacter || static_cast<unsigned char>(text[0]) < ' ') {
      out += "\uFFFD";
    } else if (const std::size_t markup = kMarkup.find(text[0]); markup != std::string_view::npos) {
      out += kEntities[markup];
    } else {
      out += text[0];
    }
    text.remove_prefix(is_noncharacter ? std::string_view("\uFFFE").size() : 1);
  }
}

void append_field(std::string& out, std::string_view text, Format format) {
  const std::string field = (is_formula(text) ? "'" : "") + std::string(text);
  const bool would_be_altered = field.find_first_of("\"#% ") == 0 || field.ends_with(' ') ||
                                (format == Format::csv && field.find_first_of(",\"") != std::string::npos);
  if (!would_be_altered) {
    out += field;
    return;
  }
  out += '"';
  for (const char c : field) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

template <class Pattern, class Number>
void append_number(std::string& out, Pattern pattern, Number number) {
  std::array<char, 32> digits;
  out.append(digits.data(), fmt::format_to(digits.data(), pattern, number));
}

/// Appends one row of a column of any type.
struct CellWriter {
  std::string& out;
  std::size_t row;
  Format format;

  void missing() const { out += format == Format::json ? "null" : "NA"; }

  void operator()(const Column::Flags& flags) const {
    const bool in_words = format == Format::json || format == Format::graphml;
    out += flags[row] != 0 ? (in_words ? "true" : "1") : (in_words ? "false" : "0");
  }

  void operator()(const Column::Integers& integers) const {
    append_number(out, FMT_COMPILE("{}"), integers[row]);
  }

  template <std::floating_point Real>
  void operator()(const std::vector<Real>& reals) const {
    if (!std::isfinite(reals[row])) return missing();
    if (format == Format::graphml) return append_number(out, FMT_COMPILE("{:.7g}"), double{reals[row]});
    if (std::is_same_v<Real, float>) return append_number(out, FMT_COMPILE("{}"), reals[row]);
    append_number(out, FMT_COMPILE("{:.6g}"), reals[row]);
  }

  void operator()(const Texts& texts) const {
    if (texts.at(row) == nullptr) return missing();
    append_text(out, *texts.at(row), format);
  }

  void operator()(const TextLists& lists) const {
    if (lists.lacks(row)) return missing();
    const bool is_json = format == Format::json;
    std::string joined;
    for (std::size_t item = lists.first_item[row]; item < lists.first_item[row + 1]; ++item) {
      if (item > lists.first_item[row]) joined += is_json ? std::string_view(",") : lists.separator;
      append_text(joined, *lists.items.at(item), is_json ? Format::json : Format::gmt);
    }
    if (!is_json) return append_text(out, joined, format);
    out.append("[").append(joined).append("]");
  }
};

}  // namespace

void append_text(std::string& out, std::string_view text, Format format) {
  if (is_plain(text)) {
    if (format == Format::json) out += '"';
    out += text;
    if (format == Format::json) out += '"';
  } else if (format == Format::json) {
    out += dump(text);
  } else if (format == Format::graphml) {
    append_xml(out, text);
  } else if (std::ranges::any_of(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; })) {
    throw InputError(fmt::format("the name {} holds a tab or a line end; rename it", dump(text)));
  } else if (format == Format::gmt) {
    out += text;
  } else {
    append_field(out, text, format);
  }
}

void append_cell(std::string& out, const Column& column, std::size_t row, Format format) {
  if (column.print) return column.print(out, row, format);
  std::visit(CellWriter{out, row, format}, column.values);
}

std::string json_members(const RunRecord& record) {
  auto parameters = nlohmann::ordered_json::object();
  for (const auto& parameter : record.parameters) {
    std::visit([&](const auto& value) { parameters[parameter.first] = value; }, parameter.second);
  }
  std::string members =
      fmt::format(R"("version":{},"command":{},"inputs":{},"parameters":{})", dump(version()),
                  dump(record.command), dump(record.inputs), dump(parameters));
  for (const auto& finding : record.findings)
    members += fmt::format(",{}:{:.6g}", dump(finding.first), finding.second);
  return members;
}

}  // namespace stratawalk
