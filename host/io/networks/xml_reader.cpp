// GraphML, and its two close relatives: Cytoscape's XGMML and Gephi's GEXF. Expat streams the document, so
// memory does not grow with it.
#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <map>
#include <memory>

#include "host/io/networks/edge_attributes.hpp"
#include "host/io/networks/formats.hpp"
#include "host/io/networks/node_labels.hpp"

namespace stratawalk::reading {
namespace {

constexpr std::size_t kDeepestNesting = 256;
constexpr std::size_t kLongestText = 1 << 16;
constexpr XML_Index kLongestTag = 1 << 24;

std::string_view attribute(const char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (attributes[0] == name) return attributes[1];
  }
  return "";
}

// Such as `12`, `-3`, `n7` and `n0::n1`, which tools make up.
bool is_generated_id(const std::string& id) {
  return id.find_first_not_of("0123456789-_:cnv") == std::string::npos && is_digit(id.back());
}

// Whatever else a declaration says, such as `utf8` or `windows-1252`, the text is read as UTF-8.
bool is_latin1(const TextInput& input) {
  const std::string_view text = input.head().text();
  return !input.was_utf16() && contains(lowered(text.substr(0, text.find('>'))), "iso-8859-1");
}

class XmlReader {
 public:
  explicit XmlReader(FileReading& file)
      : file_(file),
        edges_(file),
        parser_(XML_ParserCreate(is_latin1(file.input) ? nullptr : "UTF-8"), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          guarded(self, [&](XmlReader& reader) { reader.open(name, attributes); });
        },
        [](void* self, const char*) { guarded(self, [](XmlReader& reader) { reader.close(); }); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](XmlReader& reader) {
        if (reader.collecting_ && reader.text_.size() < kLongestText) reader.text_.append(text, size);
      });
    });
  }

  void read() {
    XML_Index given = 0;
    for (bool last = false; !last;) {
      const std::string bytes = file_.input.next_bytes();
      last = bytes.empty();
      const XML_Status status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), last);
      if (failure_) std::rethrow_exception(failure_);
      if (XML_GetErrorCode(parser_.get()) == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
      if (status != XML_STATUS_OK) {
        fail(fmt::format("the XML is {} ({}); download or export the file again, as UTF-8",
                         last ? "cut short" : "malformed", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
      }
      given += static_cast<XML_Index>(bytes.size());
      if (given - XML_GetCurrentByteIndex(parser_.get()) > kLongestTag) {
        fail("a tag is longer than the limit of 16 MiB; check the quotes");
      }
    }
    edges_.close();
    name_nodes();
  }

 private:
  enum class Element { other, key, key_default, node, edge, data, drawn_label };

  // An exception must not pass through the C library.
  template <class Action>
  static void guarded(void* self, const Action& action) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    if (reader.failure_) return;
    try {
      action(reader);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  std::uint64_t line() const { return XML_GetCurrentLineNumber(parser_.get()); }
  [[noreturn]] void fail(std::string_view message) const { file_.input.fail(line(), message); }

  void open(std::string_view name, const char** attributes) {
    name.remove_prefix(name.find(':') + 1);
    if (open_.size() == kDeepestNesting)
      fail("elements are nested deeper than the limit of 256; check the file");
    if (open_.empty()) open_root(name);
    const auto value = [&](std::string_view key) { return attribute(attributes, key); };
    const Element parent = open_.empty() ? Element::other : open_.back();
    if (parent == Element::drawn_label && collecting_) set(Element::node, "label", text_);
    Element element = Element::other;
    if (name == "edge") {
      element = open_edge(attributes);
    } else if (name == "data" && (parent == Element::node || parent == Element::edge)) {
      element = Element::data;
      key_ = value("key");
    } else if (name == "node" && !value("id").empty()) {
      element = Element::node;
      nodes_.push_back(file_.add_node(value("id"), line()));
      set_label(file_, labels_, nodes_.back(), value("label"), line());
    } else if (name == "att" && (parent == Element::node || parent == Element::edge)) {
      set(parent, value("name"), value("value"));
    } else if (name == "attvalue" && (in_edge_ || !nodes_.empty())) {
      set(in_edge_ ? Element::edge : Element::node, name_of(in_edge_ ? edge_keys_ : node_keys_, value("for")),
          value("value"));
    } else if (name == "key" || name == "attribute") {
      element = Element::key;
      open_key(name == "key" ? value("for") : key_owner_, attributes);
    } else if (name == "attributes") {
      key_owner_ = value("class");
    } else if (name == "default" && parent == Element::key) {
      element = Element::key_default;
    } else if (name == "NodeLabel" && !nodes_.empty()) {
      element = Element::drawn_label;
    } else if (name == "graph" && nodes_.empty() && open_.size() <= 1) {
      open_graph(attributes);
    } else if (name == "hyperedge") {
      fail("a hyperedge, which a network cannot hold; list the pairs that it stands for as edges");
    }
    open_.push_back(element);
    collecting_ =
        element == Element::data || element == Element::key_default || element == Element::drawn_label;
    text_.clear();
  }

  void open_root(std::string_view name) {
    if (!is_one_of(name, {"graphml", "graph", "gexf"})) {
      fail(name == "html"
               ? "this is a web page, not a network; download the data file itself"
               : fmt::format("XML of type {} is not read; export the network as GraphML, or as PSI-MITAB",
                             shown(name)));
    }
    file_.result.report.format = name == "graphml" ? "GraphML" : name == "graph" ? "XGMML" : "GEXF";
    edges_.weighs_one_by_default = name == "gexf";
  }

  void open_graph(const char** attributes) {
    if (std::exchange(had_graph_, true)) fail("a second graph starts here; save each in a file of its own");
    own_communities_ = attribute(attributes, "id") == "communities" && node_keys_.contains("community");
    directed_by_default_ = attribute(attributes, "edgedefault") == "directed" ||
                           attribute(attributes, "defaultedgetype") == "directed" ||
                           attribute(attributes, "directed") == "1";
  }

  void open_key(std::string_view owner, const char** attributes) {
    key_ = attribute(attributes, "id");
    std::string_view name = attribute(attributes, "attr.name");
    if (name.empty()) name = attribute(attributes, "title");
    if (name.empty()) name = key_;
    key_is_for_edges_ = is_one_of(owner, {"edge", "all", ""});
    if (key_is_for_edges_) edge_keys_[key_] = name;
    if (is_one_of(owner, {"node", "all", ""})) node_keys_[key_] = name;
  }

  Element open_edge(const char** attributes) {
    if (in_edge_) fail("an edge inside an edge; export the network without nested graphs");
    source_ = attribute(attributes, "source");
    target_ = attribute(attributes, "target");
    if (source_.empty() && target_.empty() && !attribute(attributes, "xlink:href").empty())
      return Element::other;
    in_edge_ = true;
    edge_line_ = line();
    for (const auto& fallback : edge_defaults_) edges_.set(fallback.first, fallback.second);
    bool directed = directed_by_default_;
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view name = attributes[0];
      const std::string_view value = attributes[1];
      if (name == "weight") edges_.set(name, value);
      if (name == "kind") edges_.set("layer", value);
      if (is_one_of(name, {"directed", "cy:directed", "type"}))
        directed = is_one_of(value, {"true", "1", "directed"});
    }
    file_.result.report.directed |= directed;
    file_.result.has_undirected_edges |= !directed;
    return Element::edge;
  }

  using Keys = std::map<std::string, std::string, std::less<>>;
  static std::string_view name_of(const Keys& keys, std::string_view id) {
    const auto key = keys.find(id);
    return key == keys.end() ? id : key->second;
  }

  void set(Element owner, std::string_view name, std::string_view value) {
    if (owner == Element::edge) {
      edges_.set(name, value);
    } else if (name == "name" || name == "label" || name == "Label" || name == "display name") {
      set_label(file_,
                name == "display name" ? display_names_
                : name == "name"       ? names_
                                       : labels_,
                nodes_.back(), trimmed(value), line());
    }
  }

  void close() {
    const Element element = open_.back();
    open_.pop_back();
    if (element == Element::data && collecting_) {
      set(open_.back(), name_of(open_.back() == Element::edge ? edge_keys_ : node_keys_, key_), text_);
    }
    if (element == Element::key_default && key_is_for_edges_) {
      constexpr std::size_t kMostDefaults = 1000;
      edge_defaults_[edge_keys_[key_]] = text_;
      if (edge_defaults_.size() > kMostDefaults)
        fail("more default values than the limit of 1000; remove some");
    }
    if (element == Element::drawn_label && collecting_) set(Element::node, "label", text_);
    if (element == Element::node) nodes_.pop_back();
    if (element == Element::edge) edges_.add(source_, target_, edge_line_);
    in_edge_ &= element != Element::edge;
    collecting_ = false;
  }

  // Ids that mean something are the names. Where a tool made them up, the names are in an attribute.
  void name_nodes() {
    std::vector<std::string>& ids = file_.result.names;
    if (own_communities_ && names_.size() == ids.size() && std::ranges::count(names_, "") == 0) {
      ids = std::move(names_);  // Copies of a node in several communities become one again.
      file_.result.names_repeat = true;
      return;
    }
    if (!std::ranges::all_of(ids, is_generated_id)) return;
    for (std::vector<std::string>* labels : {&display_names_, &names_, &labels_}) {
      constexpr std::size_t kSample = 1000;
      const auto end = labels->begin() + std::min(labels->size(), kSample);
      // Labels that most nodes share are classes.
      if (labels->empty() || 2 * std::set(labels->begin(), end).size() <= std::min(ids.size(), kSample))
        continue;
      file_.note(fmt::format("nodes named by their {}", labels == &labels_  ? "labels"
                                                        : labels == &names_ ? "names"
                                                                            : "display names"));
      return apply_labels(file_, std::move(*labels));
    }
  }

  FileReading& file_;
  AttributedEdges edges_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;

  std::vector<Element> open_;
  bool collecting_ = false;
  std::string text_;
  std::string key_;
  std::string key_owner_;
  bool key_is_for_edges_ = false;
  Keys node_keys_;
  Keys edge_keys_;
  Keys edge_defaults_;

  bool had_graph_ = false;
  bool own_communities_ = false;
  bool directed_by_default_ = false;
  std::vector<NodeId> nodes_;  // Those now open: a node may hold a graph.
  std::vector<std::string> display_names_;
  std::vector<std::string> names_;
  std::vector<std::string> labels_;
  bool in_edge_ = false;
  std::string source_;
  std::string target_;
  std::uint64_t edge_line_ = 0;
};

}  // namespace

void read_xml(FileReading& file) {
  XmlReader(file).read();
}

}  // namespace stratawalk::reading
