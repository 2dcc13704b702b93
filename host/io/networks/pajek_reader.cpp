// Pajek's .net, with its relations as layers, and Infomap's multilayer sections.
#include <fmt/format.h>

#include <map>

#include "host/io/networks/formats.hpp"
#include "host/io/networks/node_labels.hpp"

namespace stratawalk::reading {
namespace {

class PajekReader {
 public:
  explicit PajekReader(FileReading& file) : file_(file), sink_(file) {}

  void read() {
    for_each_row(file_.input, {' '}, [&](Fields fields, std::uint64_t line) {
      line_ = line;
      if (fields[0].starts_with('*')) {
        start_section(fields);
      } else {
        add_row(fields);
      }
    });
    sink_.flush();
    if (!infomap_) file_.add_numbered_nodes(size_.value_or(0));
    file_.close();
    apply_labels(file_, std::move(labels_));
    for (LayerEdges& layer : file_.result.layers) {
      const auto named = relation_names_.find(layer.name);
      if (named != relation_names_.end()) layer.name = named->second;
    }
    file_.result.report.format = infomap_ ? "Infomap multilayer" : "Pajek";
  }

 private:
  enum class Section { none, vertices, edges, lists, matrix, intra, inter, multilayer, skipped };

  void start_section(Fields fields) {
    const std::string word = lowered(fields[0].substr(1, fields[0].find(':') - 1));
    if (word == "network" && section_ != Section::none) {
      file_.input.fail(line_, "a second network starts here; save each in a file of its own");
    }
    // Partitions and vectors, as in a project file, follow the network and have their own *Vertices.
    if (section_ == Section::skipped || word == "network") return;
    static const std::map<std::string, Section> kSections = {
        {"vertices", Section::vertices},    {"nodes", Section::vertices},
        {"edges", Section::edges},          {"arcs", Section::edges},
        {"links", Section::edges},          {"bipartite", Section::edges},
        {"edgeslist", Section::lists},      {"arcslist", Section::lists},
        {"matrix", Section::matrix},        {"intra", Section::intra},
        {"inter", Section::inter},          {"multilayer", Section::multilayer},
        {"multiplex", Section::multilayer}, {"partition", Section::skipped},
        {"vector", Section::skipped},       {"permutation", Section::skipped},
        {"cluster", Section::skipped},      {"hierarchy", Section::skipped}};
    const auto section = kSections.find(word);
    if (section == kSections.end()) {
      file_.input.fail(line_,
                       fmt::format("the section {} is not read; give the network as *Vertices with *Edges, "
                                   "*Arcs, *Intra or *Multilayer",
                                   shown(fields[0])));
    }
    section_ = section->second;
    infomap_ |= section_ >= Section::intra && section_ != Section::skipped;
    arcs_ = word.starts_with("arcs");
    edges_ = word.starts_with("edges");
    cell_ = 0;
    if (section_ == Section::vertices) {
      read_counts(fields);
    } else {
      read_relation(fields);
    }
  }

  void read_counts(Fields fields) {
    if (fields.size() > 1) size_ = file_.declared_count(fields[1], kMostNodes, "nodes", line_);
    if (fields.size() > 2) first_mode_ = file_.declared_count(fields[2], size_.value_or(0), "nodes", line_);
  }

  // `*Arcs :2 "advice"` starts relation 2.
  void read_relation(Fields fields) {
    relation_.reset();
    for (std::size_t i = 0; i < std::min<std::size_t>(2, fields.size()); ++i) {
      const std::size_t colon = fields[i].find(':');
      if (colon == std::string_view::npos) continue;
      relation_ = colon + 1 < fields[i].size() ? fields[i].substr(colon + 1) : field_at(fields, ++i);
      const std::string_view name = field_at(fields, i + 1);
      if (name_problem(name) == nullptr) relation_names_[*relation_] = name;
    }
  }

  // Infomap numbers nodes freely, where Pajek counts them from 1.
  std::string_view node(std::string_view text) const {
    const bool counted_node = size_ && !infomap_ && section_ != Section::vertices;
    const std::string_view name = file_.numbered_node(text, 0, kMostNodes, line_);
    if (counted_node && *parse_count(name) > *size_ && !file_.nodes->find(name)) {
      file_.numbered_node(text, 1, *size_, line_);
    }
    return name;
  }

  void add(std::string_view source, std::string_view target, std::string_view weight,
           std::optional<std::string_view> layer) {
    // Drawing attributes, such as `c Blue`, may follow or stand in place of the weight.
    const bool weighted = !weight.empty() && (looks_numeric(weight) || weight.size() > 3);
    file_.result.report.directed |= arcs_;
    file_.result.has_undirected_edges |= edges_;
    sink_.add_copy({node(source), node(target), weighted ? std::optional(weight) : std::nullopt, layer},
                   line_);
  }

  void add_row(Fields fields) {
    const auto at = [&](std::size_t i) { return field_at(fields, i); };
    std::optional<std::string_view> layer = relation_;
    if ((section_ == Section::edges || section_ == Section::lists) && fields[0].ends_with(':')) {
      layer = fields[0].substr(0, fields[0].size() - 1);
      fields = fields.subspan(1);
    }
    switch (section_) {
      case Section::none:
        file_.input.fail(line_, "data comes before any section; a Pajek file starts with *Vertices");
      case Section::vertices:
        return set_label(file_, labels_, file_.add_node(node(at(0)), line_), at(1), line_);
      case Section::edges:
        return add(at(0), at(1), at(2), layer);
      case Section::lists:
        for (std::size_t i = 1; i < fields.size(); ++i) add(at(0), at(i), "", layer);
        return;
      case Section::matrix:
        for (const std::string_view cell : fields) add_cell(cell, layer);
        return;
      case Section::intra:
        return add(at(1), at(2), at(3), at(0));
      case Section::multilayer:
        if (at(0) == at(2) || fields.size() < 4) return add(at(1), at(3), at(4), at(0));
        [[fallthrough]];
      case Section::inter:
        ++sink_.dropped.between_layers;
        return;
      case Section::skipped:
        return;
    }
  }

  // A two-mode matrix has the first mode's nodes down, and the others across.
  void add_cell(std::string_view cell, std::optional<std::string_view> layer) {
    const std::uint64_t columns = size_.value_or(0) - first_mode_;
    if (columns == 0) file_.input.fail(line_, "*Matrix needs the number of nodes; add it after *Vertices");
    const std::uint64_t row = cell_ / columns + 1;
    const std::uint64_t column = first_mode_ + cell_++ % columns + 1;
    if (parse_number(cell) != 0.0) add(std::to_string(row), std::to_string(column), cell, layer);
  }

  FileReading& file_;
  EdgeSink sink_;
  std::uint64_t line_ = 0;
  Section section_ = Section::none;
  bool arcs_ = false, edges_ = false;  // Links of Infomap's sections and of a matrix are neither.
  bool infomap_ = false;
  std::optional<std::uint64_t> size_;
  std::uint64_t first_mode_ = 0;
  std::uint64_t cell_ = 0;
  std::optional<std::string> relation_;
  std::map<std::string, std::string> relation_names_;
  std::vector<std::string> labels_;
};

}  // namespace

void read_pajek(FileReading& file) {
  PajekReader(file).read();
}

}  // namespace stratawalk::reading
