// The .mpx format of the multinet library, of both its types: multiplex and multilayer.
#include <fmt/format.h>

#include <map>

#include "host/io/networks/edge_attributes.hpp"
#include "host/io/networks/formats.hpp"

namespace stratawalk::reading {
namespace {

class MultinetReader {
 public:
  explicit MultinetReader(FileReading& file) : file_(file), edges_(file) {}

  void read() {
    for_each_row(file_.input, {',', true, false}, [&](Fields fields, std::uint64_t line) {
      if (fields[0].starts_with("--")) return;
      if (fields[0].starts_with('#')) {
        start_section(fields[0], line);
      } else {
        add_row(fields, line);
      }
    });
    edges_.close();
    std::erase(file_.result.report.notes, "layers from \"layer\"");
    file_.result.report.format = "multinet";
  }

 private:
  enum class Section { type, layers, edge_attributes, actors, edges, skipped };

  void start_section(std::string_view heading, std::uint64_t line) {
    static const std::map<std::string, Section> kSections = {{"type", Section::type},
                                                             {"typemultiplex", Section::type},
                                                             {"typemultilayer", Section::type},
                                                             {"layers", Section::layers},
                                                             {"actors", Section::actors},
                                                             {"vertices", Section::actors},
                                                             {"nodes", Section::actors},
                                                             {"edges", Section::edges},
                                                             {"version", Section::skipped},
                                                             {"edgeattributes", Section::edge_attributes},
                                                             {"actorattributes", Section::skipped},
                                                             {"nodeattributes", Section::skipped},
                                                             {"vertexattributes", Section::skipped}};
    const std::string word = plain_word(heading);
    const auto section = kSections.find(word.starts_with("version") ? "version" : word);
    if (section == kSections.end()) {
      file_.input.fail(line, fmt::format("{} is not a section of a multinet file; a comment starts with --",
                                         shown(heading)));
    }
    section_ = section->second;
    multilayer_ |= word == "typemultilayer";
  }

  void add_row(Fields fields, std::uint64_t line) {
    switch (section_) {
      case Section::type:
        multilayer_ = plain_word(fields[0]) == "multilayer";
        return;
      case Section::layers:
        for (const std::string_view field : fields.subspan(1)) {
          file_.result.report.directed |= equal_ignoring_case(field, "directed");
          if (equal_ignoring_case(field, "undirected")) file_.result.undirected_layers.emplace(fields[0]);
        }
        return;
      case Section::edge_attributes:
        if (fields.size() == 2) shared_attributes_.emplace_back(fields[0]);
        if (fields.size() == 3 || (fields.size() == 4 && fields[0] == fields[1])) {
          own_attributes_[std::string(fields[0])].emplace_back(fields[fields.size() - 2]);
        }
        return;
      case Section::actors:
        file_.add_node(fields[0], line);
        return;
      case Section::edges:
        return add_edge(fields, line);
      case Section::skipped:
        return;
    }
  }

  // A layer's own attributes come before those of all layers.
  void add_edge(Fields fields, std::uint64_t line) {
    std::size_t column = multilayer_ ? 4 : 3;
    if (fields.size() < column) {
      file_.input.fail(line, fmt::format("an edge here is {}; complete the line",
                                         multilayer_ ? "actor,layer,actor,layer" : "actor,actor,layer"));
    }
    const std::string_view layer = fields[column - 1];
    if (multilayer_ && fields[1] != layer) {
      ++edges_.dropped().between_layers;
      return;
    }
    if (const auto own = own_attributes_.find(layer); own != own_attributes_.end()) {
      for (const std::string& name : own->second) edges_.set(name, field_at(fields, column++));
    }
    for (const std::string& name : shared_attributes_) edges_.set(name, field_at(fields, column++));
    edges_.set("layer", layer);
    edges_.add(fields[0], fields[multilayer_ ? 2 : 1], line);
  }

  FileReading& file_;
  AttributedEdges edges_;
  Section section_ = Section::edges;
  bool multilayer_ = false;
  std::vector<std::string> shared_attributes_;
  std::map<std::string, std::vector<std::string>, std::less<>> own_attributes_;
};

}  // namespace

void read_multinet(FileReading& file) {
  MultinetReader(file).read();
}

}  // namespace stratawalk::reading
