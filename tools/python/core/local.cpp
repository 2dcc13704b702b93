// Seed communities: their options, the model that is kept, and their rows.
#include "packing.hpp"
#include "stratawalk/community_writer.hpp"
#include "stratawalk/report.hpp"
#include "stratawalk/scan_file.hpp"

namespace stratawalk::python {

void Rows::add(std::span<const Community> communities) {
  for (const Community& found : communities) {
    for (const Member& member : found.members) {
      node.push_back(static_cast<std::int32_t>(member.node));
      score.push_back(member.score);
      z.push_back(member.z);
      is_seed.push_back(member.is_seed ? 1 : 0);
    }
    close_community();
    name.push_back(found.name);
    level.push_back(found.level);
    sharpness.push_back(found.sharpness);
  }
}

std::vector<Community> Rows::communities(std::size_t first, std::size_t last) const {
  std::vector<Community> found;
  for (std::size_t index = first; index < std::min(last, name.size()); ++index) {
    found.push_back({name[index], {}, level[index], sharpness[index]});
    for (auto row = offsets[index]; row < offsets[index + 1]; ++row)
      found.back().members.push_back({static_cast<NodeId>(node[row]), is_seed[row] != 0, score[row], z[row]});
  }
  return found;
}

namespace {

void for_batches(const Rows& rows, const LocalModel::Sink& sink) {
  constexpr std::size_t kBatch = 256;
  for (std::size_t first = 0; first < rows.name.size(); first += kBatch)
    sink(rows.communities(first, first + kBatch));
}

void write_rows(OutputFile& file, const Rows& rows, const Network& network, bool nested,
                const Output& output) {
  CommunityWriter writer(file, output.format(), nested, network, output.record);
  for_batches(rows, [&](std::span<const Community> batch) { writer.add(batch); });
  writer.finish();
}

void bind_options(nb::module_& module) {
  def_options<ModelOptions>(module, "ModelOptions");
  def_options<LocalOptions>(module, "LocalOptions");
  module.def("search_parameters", [](const ModelOptions& of_model, const LocalOptions& of_search) {
    of_model.check();
    of_search.check();
    RunRecord record;
    record_search(of_model, of_search, record);
    return record.parameters;
  });
}

void bind_seeds(nb::module_& module) {
  nb::class_<Seeds>(module, "Seeds")
      .def("__len__", [](const Seeds& self) { return self.sets.size(); })
      .def_prop_ro("are_weighted",
                   [](const Seeds& self) {
                     return std::ranges::any_of(self.sets,
                                                [](const SeedSet& set) { return set.weights.size() > 1; });
                   })
      .def("shared_name_warning",
           [](const Seeds& self, const Network& network) { return shared_name_warning(network, self.sets); })
      .def("shard",
           [](const Seeds& self, std::string_view shard) {
             const std::span<const SeedSet> own = Shard::parse(shard).of(self.sets);
             return Seeds{{own.begin(), own.end()}};
           })
      .def("joined",
           [](const Seeds& self, const Network& network, const std::string& source) {
             return Seeds{{join_seeds(network, self.sets, source)}};
           })
      .def("__getstate__",
           [](const Seeds& self) {
             nb::list sets;
             for (const SeedSet& set : self.sets)
               sets.append(nb::make_tuple(set.name, set.nodes, set.weights));
             return nb::make_tuple(sets);
           })
      .def("__setstate__", [](Seeds& self, const nb::tuple& state) {
        Seeds seeds;
        for (const nb::handle set : state[0])
          seeds.sets.push_back({nb::cast<std::string>(set[0]), nb::cast<std::vector<NodeId>>(set[1]),
                                nb::cast<std::vector<double>>(set[2])});
        new (&self) Seeds(std::move(seeds));
      });
  module.def("every_seed", [](const Network& network) { return Seeds{every_seed(network)}; });
  module.def("seed_set", [](const Network& network, const std::vector<std::string>& names) {
    return Seeds{{seed_set(network, names)}};
  });
  module.def("match_seeds",
             [](const Network& network, const std::vector<NamedSet>& sets, const std::string& source) {
               MatchedSeeds matched = match_seeds(network, sets, source);
               return std::pair(Seeds{std::move(matched.sets)}, matched.warning);
             });
}

void for_each_column(auto& rows, const auto& visit) {
  visit("offsets", rows.offsets);
  visit("community", rows.community);
  visit("node", rows.node);
  visit("score", rows.score);
  visit("z", rows.z);
  visit("is_seed", rows.is_seed);
  visit("level", rows.level);
  visit("sharpness", rows.sharpness);
}

/// The rows must outlive them.
Arrays columns_of(const Rows& rows) {
  Arrays arrays;
  arrays.add_texts("name", rows.name);
  for_each_column(rows, [&]<class Value>(const char* name, const std::vector<Value>& column) {
    arrays.add(name, SharedArray<Value>(column, nullptr));
  });
  return arrays;
}

Rows rows_of(const Arrays& arrays) {
  Rows rows;
  rows.name = arrays.get_texts("name");
  for_each_column(rows, [&]<class Value>(const char* name, std::vector<Value>& column) {
    column = arrays.get<Value>(name).copy();
  });
  return rows;
}

void bind_rows(nb::module_& module) {
  nb::class_<Rows> rows(module, "Rows");
  rows.def(nb::init<>()).def_ro("name", &Rows::name);
  def_view<std::int64_t>(rows, "offsets", &Rows::offsets);
  def_view<std::int32_t>(rows, "community", &Rows::community);
  def_view<std::int32_t>(rows, "node", &Rows::node);
  def_view<float>(rows, "score", &Rows::score);
  def_view<float>(rows, "z", &Rows::z);
  def_view<bool>(rows, "is_seed", &Rows::is_seed);
  def_view<std::int32_t>(rows, "level", &Rows::level);
  def_view<float>(rows, "sharpness", &Rows::sharpness);
  def_pickle(rows, columns_of, rows_of);
  rows.def("named_sets", [](const Rows& self, const Network& network, const std::vector<std::string>& names) {
    std::vector<NamedSet> sets(self.offsets.size() - 1);
    for (std::size_t index = 0; index < sets.size(); ++index) sets[index].name = names.at(index);
    for (std::size_t row = 0; row < self.node.size(); ++row)
      sets[self.community[row]].members.push_back(network.node_names[self.node[row]]);
    return sets;
  });
  rows.def("one", [](const Rows& self, std::size_t index) {
    Rows one;
    one.add(self.communities(index, index + 1));
    return one;
  });
  rows.def(
      "write",
      [](const Rows& self, const Network& network, bool nested, const Output& output) {
        output.write([&](OutputFile& file) { write_rows(file, self, network, nested, output); });
      },
      Unlocked());
  rows.def(
      "page",
      [](const Rows& self, std::size_t most, const Network& network, Sets sets, const Output& output) {
        return report_page(network, self.communities(0, most), {std::move(sets), output.record});
      },
      Unlocked());
  rows.def(
      "page_with_curves",
      [](const Rows& self, std::size_t most, LocalModel& model, const LocalOptions& options, const Run& run,
         Sets sets, const Output& output) {
        model.set_run(run.watched());
        return report_page(model, self.communities(0, most), options,
                           {std::move(sets), output.record, run.threads});
      },
      Unlocked());
  module.def(
      "concatenate",
      [](const std::vector<const Rows*>& parts) {
        Rows all;
        for (const Rows* part : parts)
          for_batches(*part, [&](std::span<const Community> batch) { all.add(batch); });
        return all;
      },
      Unlocked());
}

void bind_model(nb::module_& module) {
  nb::class_<ScanReport>(module, "ScanReport")
      .def_ro("device", &ScanReport::device)
      .def_ro("searched", &ScanReport::searched)
      .def_ro("resumed", &ScanReport::resumed)
      .def_ro("communities", &ScanReport::communities)
      .def_ro("members", &ScanReport::members)
      .def_ro("drawn_moves", &ScanReport::drawn_moves)
      .def_ro("model_seconds", &ScanReport::model_seconds)
      .def_ro("search_seconds", &ScanReport::search_seconds);

  nb::class_<LocalModel>(module, "Model")
      .def(nb::init<const Network&, const ModelOptions&>(), nb::keep_alive<1, 2>(), Unlocked())
      .def(
          "scan",
          [](LocalModel& self, const Seeds& seeds, const LocalOptions& options, const Run& run) {
            self.set_run(run.watched());
            Rows rows;
            ScanReport done =
                self.scan(seeds.sets, options, [&](std::span<const Community> batch) { rows.add(batch); });
            return std::pair(std::move(rows), std::move(done));
          },
          Unlocked())
      .def(
          "scan_to",
          [](LocalModel& self, const Seeds& seeds, const LocalOptions& options, const Run& run,
             const Output& output, const std::optional<std::string>& shard, bool resume) {
            self.set_run(run.watched());
            ScanFile file({output.path, output.format(),
                           shard ? std::optional(Shard::parse(*shard)) : std::nullopt, resume},
                          output.record.inputs);
            return file.scan(self, seeds.sets, options, output.record);
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), Unlocked());
}

void bind_shards(nb::module_& module) {
  nb::class_<ScanIdentity>(module, "ScanIdentity")
      .def("holds",
           [](const ScanIdentity& self, std::string_view shard, const Output& output) {
             return holds_shard(output.path, {self, Shard::parse(shard), output.format()});
           })
      .def(
          "write",
          [](const ScanIdentity& self, std::string_view shard, const Output& output, const Rows& rows,
             const Network& network, bool nested) {
            OutputFile file(output.path, output.record.inputs);
            write_rows(file, rows, network, nested, output);
            commit_shard(file, output.path, {self, Shard::parse(shard), output.format()});
          },
          Unlocked());
  module.def(
      "identify_scan",
      [](const Network& network, const Seeds& seeds, const ModelOptions& model, const LocalOptions& options,
         std::uint64_t random_seed) {
        RunOptions run;
        run.random_seed = random_seed;
        return identify_scan(LocalModel(network, model, run), seeds.sets, options);
      },
      Unlocked());
  module.def(
      "join_shards",
      [](const std::vector<std::string>& paths, const Path& output) { return join_shards(paths, output); },
      Unlocked());
}

}  // namespace

void bind_local(nb::module_& module) {
  bind_options(module);
  bind_seeds(module);
  bind_rows(module);
  bind_model(module);
  bind_shards(module);
}

}  // namespace stratawalk::python
