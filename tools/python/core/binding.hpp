// What the parts of the extension module share. Calls that work release the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "stratawalk/error.hpp"
#include "stratawalk/local.hpp"
#include "stratawalk/read.hpp"
#include "stratawalk/sets.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk::python {

namespace nb = nanobind;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;
using Sets = std::vector<NamedSet>;
using Path = std::filesystem::path;

/// nanobind converts to a variant only where its first type has a default.
using Source = std::variant<Sets, const Input*>;

inline SetSource source_of(Source source) {
  if (Sets* const sets = std::get_if<Sets>(&source)) return std::move(*sets);
  return *std::get<const Input*>(source);
}

/// The keywords of every job.
struct Run : RunOptions {
  bool quiet = false;
  nb::object progress = nb::none();

  /// Options that look for Ctrl-C and tell `progress`: first, last, and ten times a second between.
  /// Their warnings are Python's. They must not outlast this.
  RunOptions watched() const;
};

/// Where a result goes.
struct Output {
  Path path;
  std::optional<Format> named_format;
  RunRecord record;

  Format format(std::span<const Format> suit = kSetFormats) const {
    return output_format(path, named_format, suit);
  }

  template <class Write>
  void write(const Write& write_to) const {
    OutputFile file(path, record.inputs);
    write_to(file);
    file.commit();
  }
};

/// Communities as columns, which NumPy then views in place. Only a scan has those after `node`.
struct Rows {
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int32_t> community, node;
  std::vector<float> score, z;
  std::vector<std::uint8_t> is_seed;
  std::vector<std::string> name;
  std::vector<std::int32_t> level;
  std::vector<float> sharpness;

  /// Makes a community of the nodes that were added since the last.
  void close_community() {
    community.resize(node.size(), static_cast<std::int32_t>(offsets.size() - 1));
    offsets.push_back(static_cast<std::int64_t>(node.size()));
  }
  void add(std::span<const Community> communities);
  std::vector<Community> communities(std::size_t first, std::size_t last) const;
};

struct Seeds {
  std::vector<SeedSet> sets;
};

template <class Value>
using View = nb::ndarray<nb::numpy, const Value, nb::ndim<1>>;

/// A read-only property that is a NumPy view of a vector, and keeps its owner alive.
template <class Shown, class Owner, class Get>
void def_view(nb::class_<Owner>& owner, const char* name, Get get) {
  owner.def_prop_ro(name, [get](const Owner& self) {
    const auto& values = std::invoke(get, self);
    static_assert(sizeof(values[0]) == sizeof(Shown));
    return View<Shown>(values.data(), {values.size()});
  });
}

/// Makes a property of each option that `describe_it` gives for an object of the type.
void def_keywords(nb::handle type, const Options& defaults, Options (*describe_it)(nb::handle));

/// A struct of options: each of its properties is a keyword, and a new one holds the defaults.
template <class Struct>
nb::class_<Struct> def_options(nb::module_& module, const char* name) {
  auto type = nb::class_<Struct>(module, name).def(nb::init<>());
  Struct defaults;
  def_keywords(type, describe(defaults), [](nb::handle self) { return describe(nb::cast<Struct&>(self)); });
  return type;
}

void bind_results(nb::module_& module);
void bind_inputs(nb::module_& module);
void bind_sets(nb::module_& module);
void bind_network(nb::module_& module);
void bind_local(nb::module_& module);
void bind_rank(nb::module_& module);
void bind_multixrank(nb::module_& module);
void bind_detection(nb::module_& module);
void bind_scores(nb::module_& module);
void bind_makers(nb::module_& module);

}  // namespace stratawalk::python
