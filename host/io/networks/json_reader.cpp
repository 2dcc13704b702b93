// Cytoscape's two JSON formats: CX2, which NDEx serves, and the `.cyjs` of Cytoscape.js.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/core/words.hpp"
#include "host/io/networks/edge_attributes.hpp"
#include "host/io/networks/formats.hpp"
#include "host/io/networks/node_labels.hpp"

namespace stratawalk::reading {
namespace {

using Json = nlohmann::json;

/// Null where `object` is none, or lacks the key.
const Json& member(const Json& object, const std::string& key) {
  static const Json kNothing;
  const auto found = object.find(key);
  return found == object.end() ? kNothing : *found;
}

/// Empty for a list or an object.
std::string text_of(const Json& value) {
  return value.is_string()                         ? value.get<std::string>()
         : value.is_number() || value.is_boolean() ? value.dump()
                                                   : "";
}

class JsonReader {
 public:
  explicit JsonReader(FileReading& file) : file_(file), edges_(file) {}

  void read() {
    const Json whole = parse();
    if (whole.is_array() && !whole.empty() && whole[0].contains("CXVersion")) {
      read_cx2(whole);
    } else if (whole.contains("elements")) {
      read_cyjs(whole["elements"]);
    } else {
      file_.input.fail(
          "of JSON networks, only CX2 and Cytoscape's .cyjs are read; export it as one of those, or as "
          "GraphML, SIF or a table");
    }
    edges_.close();
    if (!is_own_) return apply_labels(file_, std::move(labels_));
    // Our own results have a node once for each community that holds it.
    labels_.resize(file_.result.names.size());
    for (std::size_t node = 0; node < labels_.size(); ++node) {
      if (!labels_[node].empty()) file_.result.names[node] = labels_[node];
    }
    file_.result.names_repeat = true;
  }

 private:
  /// Such files seldom have lines, so messages name none that would help.
  static constexpr std::uint64_t kLine = 1;

  Json parse() {
    std::string text;
    for (std::string more; !(more = file_.input.next_bytes()).empty();) text += more;
    try {
      return Json::parse(text);
    } catch (const Json::exception&) {
      file_.input.fail("this JSON is cut short or damaged; download or export it again");
    }
  }

  void add_node(const Json& id, const std::string& label) {
    set_label(file_, labels_, file_.add_node(text_of(id), kLine), trimmed(label), kLine);
  }

  void add_edge(const Json& source, const Json& target, const Json& attributes) {
    for (const auto& attribute : attributes.items()) {
      edges_.set(attribute.key(), text_of(attribute.value()));
      file_.result.report.directed |= attribute.key() == "directed" && attribute.value() == true;
    }
    edges_.add(text_of(source), text_of(target), kLine);
  }

  /// An element's attributes by their full names, with the declared defaults. Lists are left out.
  static Json expanded(const Json& declarations, const Json& element) {
    Json attributes = Json::object();
    for (const auto& given : member(element, "v").items()) {
      if (given.value().is_primitive()) attributes[given.key()] = given.value();
    }
    for (const auto& declared : declarations.items()) {
      const Json &by_alias = member(attributes, text_of(member(declared.value(), "a"))),
                 &usual = member(declared.value(), "v");
      if (!by_alias.is_null()) attributes[declared.key()] = Json(by_alias);
      if (!attributes.contains(declared.key()) && usual.is_primitive() && !usual.is_null())
        attributes[declared.key()] = usual;
    }
    return attributes;
  }

  void read_cx2(const Json& fragments) {
    file_.result.report.format = "CX2";
    const Json none;
    const Json* declared = &none;
    for (const Json& fragment : fragments) {
      for (const Json& one : member(fragment, "attributeDeclarations")) declared = &one;
      for (const Json& one : member(fragment, "networkAttributes")) is_own_ |= one.contains("stratawalk");
      for (const Json& node : member(fragment, "nodes"))
        add_node(member(node, "id"), text_of(member(expanded(member(*declared, "nodes"), node), "name")));
      for (const Json& edge : member(fragment, "edges"))
        add_edge(member(edge, "s"), member(edge, "t"), expanded(member(*declared, "edges"), edge));
    }
  }

  /// Its elements are two lists, or one of both kinds.
  void read_cyjs(const Json& elements) {
    file_.result.report.format = "Cytoscape.js";
    for (const Json* list : {&member(elements, "nodes"), &member(elements, "edges"), &elements}) {
      if (!list->is_array()) continue;
      for (const Json& element : *list) {
        const Json& data = member(element, "data");
        if (data.contains("source") && data.contains("target")) {
          add_edge(data["source"], data["target"], data);
          continue;
        }
        std::string label;
        for (const char* key : {"display_name", "name", "label"})
          label = label.empty() ? text_of(member(data, key)) : label;
        add_node(member(data, "id"), label);
      }
    }
  }

  FileReading& file_;
  AttributedEdges edges_;
  std::vector<std::string> labels_;
  bool is_own_ = false;
};

}  // namespace

void read_json(FileReading& file) {
  JsonReader(file).read();
}

}  // namespace stratawalk::reading
