#include "stratawalk/table.hpp"

namespace stratawalk {

std::size_t Column::size() const {
  return std::visit([](const auto& typed) { return typed.size(); }, values);
}

bool Column::is_in(Format format) const {
  if (format == Format::cx2) format = Format::json;
  return std::ranges::count(left_out_of, format == Format::csv ? Format::tsv : format) == 0;
}

Column& Column::except_in(std::initializer_list<Format> formats) {
  left_out_of = formats;
  return *this;
}

Column& Column::only_in(std::initializer_list<Format> formats) {
  for (const auto& choice : choices_of(Format{})) {
    if (std::ranges::count(formats, choice.second) == 0) left_out_of.push_back(choice.second);
  }
  return *this;
}

Column& Table::add(std::string name, Column::Values values) {
  return columns.emplace_back(Column{std::move(name), std::move(values)});
}

void Table::add_nodes(const Network& network, std::vector<std::int32_t> nodes) {
  Texts names = Texts::among(network.node_names), types = Texts::among(network.type_names);
  if (network.has_types()) {
    for (const std::int32_t node : nodes) types.positions.push_back(network.node_type[node]);
  }
  names.positions = std::move(nodes);
  add("node", std::move(names));
  if (network.has_types()) add("type", std::move(types));
}

Texts texts_of(std::vector<std::optional<std::string>> texts) {
  Words words;
  std::vector<std::int32_t> positions;
  for (std::optional<std::string>& text : texts) {
    positions.push_back(text ? static_cast<std::int32_t>(words.size()) : Texts::kMissing);
    if (text) words.push_back(*std::move(text));
  }
  return {std::make_shared<const Words>(std::move(words)), std::move(positions)};
}

TextLists text_lists_of(std::vector<std::optional<Words>> lists) {
  TextLists joined;
  std::vector<std::optional<std::string>> items;
  for (std::optional<Words>& list : lists) {
    if (list) std::ranges::move(*list, std::back_inserter(items));
    joined.first_item.push_back(items.size());
    joined.is_missing.push_back(!list);
  }
  joined.items = texts_of(std::move(items));
  return joined;
}

}  // namespace stratawalk
