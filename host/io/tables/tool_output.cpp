// Communities as other tools write them, where that is no table.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/io/tables/set_file.hpp"

namespace stratawalk::reading {
namespace {

using Json = nlohmann::json;

[[noreturn]] void refuse_json(const TextInput& input) {
  input.fail(
      "JSON must be this program's communities, a list of lists of names, or names of sets with such lists");
}

std::string name_in(const Json& value, const TextInput& input) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_number_integer()) refuse_json(input);
  return value.dump();
}

NamedSet json_set(std::string name, const Json& value, const TextInput& input) {
  NamedSet set{std::move(name), {}};
  for (const char* key : {"name", "seed"}) {
    if (value.contains(key)) set.name = name_in(value[key], input);
  }
  if (value.contains("seed") && value.contains("level"))
    set.name.append("/").append(name_in(value["level"], input));
  const Json& members = value.contains("members")       ? value["members"]
                        : value.contains("geneSymbols") ? value["geneSymbols"]
                                                        : value;
  if (!members.is_array()) refuse_json(input);
  for (const Json& member : members)
    set.members.push_back(name_in(member.contains("node") ? member["node"] : member, input));
  return set;
}

std::vector<NamedSet> read_json(TextInput& input) {
  std::string text;
  for (std::string bytes; !(bytes = input.next_bytes()).empty();) text += bytes;
  Json whole;
  try {
    whole = Json::parse(text);
  } catch (const Json::exception& error) {
    input.fail(fmt::format("this is not whole JSON: {}", error.what()));
  }
  const Json* list = &whole;
  for (const char* key : {"communities", "complexes"}) {
    if (whole.contains(key)) list = &whole[key];
  }
  if (!list->is_structured()) refuse_json(input);
  if (list->is_array() && !list->empty() && list->front().is_string())
    return {json_set(stem_of(input.path()), *list, input)};
  std::vector<NamedSet> sets;
  for (const auto& item : list->items())
    sets.push_back(json_set(list->is_object() ? item.key() : fmt::format("set {}", sets.size() + 1),
                            item.value(), input));
  return sets;
}

/// The words of the comment that names Infomap's columns, if it is among those that open the file.
std::vector<std::string> infomap_columns(std::string_view head) {
  for (std::string_view line; (line = take_line(head)).starts_with('#');) {
    if (!contains(line, " flow") || !(contains(line, "_id module ") || line.starts_with("# path "))) continue;
    const std::vector<std::string_view> words = split(trimmed(line.substr(2)), ' ');
    return {words.begin(), words.end()};
  }
  return {};
}

// In a tree, the path 2:1:5 is the fifth node of module 2:1, which lies in module 2. Every level counts.
std::vector<NamedSet> read_infomap(TextInput& input, const std::vector<std::string>& columns) {
  const bool tree = columns[0] == "path";
  const std::size_t node = std::ranges::find(columns, tree ? "name" : "node_id") - columns.begin();
  Groups groups;
  bool links = false;  // They end an .ftree.
  for_each_row(input, {' '}, [&](Fields fields, std::uint64_t line) {
    links = links || fields[0].starts_with('*');
    if (links) return;
    if (fields.size() <= std::max<std::size_t>(node, 1))
      input.fail(line, fmt::format("this row lacks some of Infomap's columns, {}", fmt::join(columns, " ")));
    if (!tree) return groups.add(fmt::format("module {}", fields[1]), fields[node]);
    for (std::size_t end = fields[0].find(':'); end != std::string_view::npos;
         end = fields[0].find(':', end + 1))
      groups.add(fmt::format("module {}", fields[0].substr(0, end)), fields[node]);
  });
  return groups.take();
}

// After `*Vertices N`, each line has the class of the next vertex.
std::vector<NamedSet> read_pajek_classes(TextInput& input) {
  Groups groups;
  std::uint64_t vertex = 0;
  for_each_row(input, {' '}, [&](Fields fields, std::uint64_t line) {
    if (fields[0].starts_with('*') && vertex == 0) return;
    if (fields.size() > 1) input.fail(line, "a Pajek partition has one class a line; is this a network?");
    groups.add(fmt::format("class {}", fields[0]), fmt::to_string(++vertex));
  });
  return groups.take();
}

}  // namespace

bool is_tool_output(const TextInput& input) {
  const std::string_view head = trimmed(input.head().text());
  return !infomap_columns(head).empty() ||
         (head.starts_with('{') && (contains(head, "\"communities\":") || contains(head, "\"complexes\":")));
}

std::optional<SetFile> read_tool_output(TextInput& input) {
  const std::string_view head = trimmed(input.head().text());
  if (head.starts_with("<?xml")) input.fail("sets are not read from XML; write them as GMT or TSV");
  const bool opens_json = head.starts_with('{') || head.starts_with('[');
  const std::string_view after = trimmed(head.substr(opens_json ? 1 : 0)).substr(0, 1);
  if (input.has_extension(".json") || (opens_json && is_one_of(after, {"\"", "[", "{"})))
    return SetFile{read_json(input), "JSON"};
  if (equal_ignoring_case(head.substr(0, 9), "*vertices"))
    return SetFile{read_pajek_classes(input), "Pajek's classes"};
  const std::vector<std::string> columns = infomap_columns(head);
  if (columns.empty()) return std::nullopt;
  return SetFile{read_infomap(input, columns), "Infomap's modules"};
}

}  // namespace stratawalk::reading
