// The Graph Modelling Language: nested lists of keys and values.
#include <fmt/format.h>
#include <utf8.h>

#include <charconv>

#include "host/io/networks/edge_attributes.hpp"
#include "host/io/networks/formats.hpp"
#include "host/io/networks/node_labels.hpp"

namespace stratawalk::reading {
namespace {

constexpr std::size_t kDeepestNesting = 256;
constexpr std::size_t kLongestString = 1 << 26;

std::optional<std::string> entity_text(std::string_view name) {
  for (const auto& entity :
       {std::pair("amp", "&"), {"quot", "\""}, {"lt", "<"}, {"gt", ">"}, {"apos", "'"}}) {
    if (name == entity.first) return entity.second;
  }
  if (!name.starts_with('#')) return std::nullopt;
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  std::uint32_t code = 0;
  const char* const end = name.data() + name.size();
  if (std::from_chars(name.data() + (hex ? 2 : 1), end, code, hex ? 16 : 10).ptr != end) return std::nullopt;
  try {
    return utf8::utf32to8(std::u32string(1, code));
  } catch (const utf8::invalid_code_point&) {
    return "?";
  }
}

// GML is ASCII, and writes other characters as in HTML.
std::string without_entities(std::string_view text) {
  constexpr std::size_t kLongestEntity = 10;
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t length =
        text[i] == '&' ? text.substr(i + 1, kLongestEntity).find(';') : std::string::npos;
    const auto entity = length == std::string::npos ? std::nullopt : entity_text(text.substr(i + 1, length));
    plain += entity ? *entity : text.substr(i, 1);
    if (entity) i += length + 1;
  }
  return plain;
}

class GmlReader {
 public:
  explicit GmlReader(FileReading& file) : file_(file), edges_(file) {}

  void read() {
    for (Chunk chunk; file_.input.next(chunk);) scan(chunk.text());
    if (depth_ > 0 || string_) {
      file_.input.fail(line_ - 1, "the file ends inside a list or a string; download or export it again");
    }
    edges_.close();
    apply_labels(file_, std::move(labels_));
    file_.result.report.format = "GML";
  }

 private:
  enum class Item { none, node, edge };

  void scan(std::string_view text) {
    while (!text.empty()) {
      const char c = text[0];
      std::size_t length = 1;
      if (string_) {
        length = scan_string(text);
      } else if (c == '"') {
        string_.emplace();
      } else if (c == '#') {
        length = text.find('\n');
      } else if (c == '\n') {
        ++line_;
      } else if (c == '[') {
        open();
      } else if (c == ']') {
        close();
      } else if (!is_blank(c)) {
        while (static_cast<unsigned char>(text[length]) > ' ' && text[length] != '[' && text[length] != ']' &&
               text[length] != '"')
          ++length;
        take(text.substr(0, length));
      }
      text.remove_prefix(length);
    }
  }

  // A string may run over lines, and so over chunks.
  std::size_t scan_string(std::string_view text) {
    const std::string_view part = text.substr(0, text.find('"'));
    line_ += std::ranges::count(part, '\n');
    string_->append(part);
    if (string_->size() > kLongestString)
      file_.input.fail(line_, "a string of over 64 MiB; check the quotes");
    if (part.size() == text.size()) return part.size();
    take(contains(*string_, "&") ? without_entities(*string_) : *string_);
    string_.reset();
    return part.size() + 1;
  }

  void take(std::string_view word) {
    has_key_ = !has_key_;
    if (has_key_) {
      key_ = word;
    } else if (depth_ == 1 && in_graph_ && key_ == "directed") {
      file_.result.report.directed = word == "1";
      file_.result.has_undirected_edges = word == "0";
    } else if (depth_ == 2 && item_ != Item::none) {
      take_attribute(word);
    }
  }

  void take_attribute(std::string_view value) {
    const std::string_view key = key_;
    if (item_ == Item::node) {
      if (key == "id") first_ = value;
      if (key == "name" || (key == "label" && second_.empty())) second_ = value;
    } else if (key == "source" || key == "target") {
      (key == "source" ? first_ : second_) = value;
    } else {
      edges_.set(key, value);
    }
  }

  void open() {
    if (!std::exchange(has_key_, false))
      file_.input.fail(line_, "a list without a key; check the brackets and quotes");
    if (++depth_ > kDeepestNesting)
      file_.input.fail(line_, "lists are nested deeper than the limit of 256; check the brackets");
    if (depth_ == 1) {
      in_graph_ = key_ == "graph";
      if (in_graph_ && std::exchange(had_graph_, true)) {
        file_.input.fail(line_, "a second graph starts here; save each in a file of its own");
      }
    } else if (depth_ == 2) {
      item_ = !in_graph_       ? Item::none
              : key_ == "node" ? Item::node
              : key_ == "edge" ? Item::edge
                               : Item::none;
      item_line_ = line_;
      first_.clear();
      second_.clear();
    }
  }

  void close() {
    if (depth_ == 0 || has_key_) {
      file_.input.fail(
          line_, depth_ == 0
                     ? "a ] closes nothing; check the brackets"
                     : fmt::format("the key {} has no value; quote values that hold spaces", shown(key_)));
    }
    if (depth_-- != 2) return;
    if (item_ == Item::node) {
      const NodeId node = file_.add_node(first_.empty() ? second_ : first_, item_line_);
      set_label(file_, labels_, node, second_, item_line_);
    }
    if (item_ == Item::edge) edges_.add(first_, second_, item_line_);
  }

  FileReading& file_;
  AttributedEdges edges_;
  std::uint64_t line_ = 1;
  std::optional<std::string> string_;
  std::string key_;
  bool has_key_ = false;
  std::size_t depth_ = 0;
  bool in_graph_ = false;
  bool had_graph_ = false;
  Item item_ = Item::none;
  std::uint64_t item_line_ = 0;
  std::string first_;   // A node's id, or an edge's source.
  std::string second_;  // A node's label, or an edge's target.
  std::vector<std::string> labels_;
};

}  // namespace

void read_gml(FileReading& file) {
  GmlReader(file).read();
}

}  // namespace stratawalk::reading
