// Gives the sets of a run, from wherever they come, the names that the rest of the run uses.
#include <fmt/format.h>

#include <unordered_set>

#include "host/io/tables/map_file.hpp"
#include "host/io/tables/set_file.hpp"
#include "host/io/text/name_table.hpp"

namespace stratawalk {
namespace {

using namespace reading;
using Sets = std::vector<NamedSet>;
using Names = std::vector<std::string>;

/// Distinct, and in byte order.
Names members_of(std::span<const NamedSet> sets) {
  std::unordered_set<std::string_view> distinct;
  for (const NamedSet& set : sets) distinct.insert(set.members.begin(), set.members.end());
  Names names(distinct.begin(), distinct.end());
  std::ranges::sort(names);
  return names;
}

/// A repeated member keeps its largest weight.
void drop_repeated_members(Sets& sets) {
  NameTable names;
  std::vector<std::pair<const NamedSet*, std::size_t>> last_place;
  for (NamedSet& set : sets) {
    const std::vector<std::uint32_t> numbers = names.add_all(set.members);
    last_place.resize(names.size());
    const bool weighs = !set.weights.empty();
    std::size_t kept = 0;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      if (numbers[at] != NameTable::kRefused) {
        auto& place = last_place[numbers[at]];
        if (place.first == &set) {
          if (weighs) set.weights[place.second] = std::max(set.weights[place.second], set.weights.at(at));
          continue;
        }
        place = {&set, kept};
      }
      if (weighs) set.weights[kept] = set.weights.at(at);
      set.members[kept++].swap(set.members[at]);
    }
    set.members.resize(kept);
    if (weighs) set.weights.resize(kept);
  }
}

/// Reads with the evidence of some names: the network's, or those of other sets.
struct InformedReader {
  const SetReader& reader;
  std::span<const std::string> known;
  SeedOptions seeds = {};

  bool has(std::string_view name) const { return std::binary_search(known.begin(), known.end(), name); }

  // People type aliases in small letters as they do symbols.
  std::string renamed(const std::string& name, SetUse use) const {
    if (has(name)) return name;
    if (has(identifier_key(name))) return identifier_key(name);
    std::string mapped = reader.map(name);
    if (mapped != name || use != SetUse::seeds || find_ignoring_case(known, name) != nullptr) return mapped;
    std::ranges::transform(mapped, mapped.begin(), [](unsigned char c) { return std::toupper(c); });
    mapped = reader.map(mapped);
    return has(mapped) ? mapped : name;
  }

  SetFile parse(TextInput& input, SetUse use, bool top_only = false) const {
    const IsKnown is_known = [this](std::string_view cell) {
      const std::string_view name = without_formula_guard(cell);
      if (known.empty() || has(name)) return !known.empty();
      // But for their letter case, headings such as `set` are genes too.
      const bool is_like =
          find_ignoring_case(known, name) != nullptr || has(renamed(std::string(name), SetUse::reference));
      return is_like && !is_usual_heading(name);
    };
    SetFile file = read_set_file(input, use, ColumnChoice::of(reader.columns, input.path(), TableKind::sets),
                                 is_known, seeds, top_only);
    settle(file.sets, use);
    return file;
  }

  void settle(Sets& sets, SetUse use) const {
    if (use == SetUse::genes) sets = {{"genes", members_of(sets)}};
    DistinctNames distinct;
    for (NamedSet& set : sets) {
      if (use == SetUse::reference) set.name = distinct(set.name);
      for (std::size_t at = 0; at < set.members.size(); ++at) {
        if (reader.map.empty() && !contains(set.members[at], ".")) continue;
        const bool names_set = set.members[at] == set.name && use != SetUse::reference;
        set.members[at] = renamed(set.members[at], use);
        if (names_set) set.name = set.members[at];
      }
    }
    drop_repeated_members(sets);
  }

  Sets read(TextInput& input, SetUse use) const {
    SetFile file = parse(input, use);
    const std::string name = display_name(input.path());
    const auto is_present = [&](const NamedSet& set) {
      return std::ranges::any_of(set.members, [&](const std::string& one) { return has(one); });
    };
    const bool is_list = file.sets.size() == 1 || std::ranges::all_of(file.sets, [](const NamedSet& set) {
                           return set.members == Names{set.name};
                         });
    std::string line = fmt::format(
        "{}: {} ({})", name,
        is_list ? counted(members_of(file.sets).size(), "name") : counted(file.sets.size(), "set"), file.how);
    const auto present = std::ranges::count_if(file.sets, is_present);
    if (reader.network != nullptr && use != SetUse::seeds && !is_list) {
      line += fmt::format(", {} with a member in the network", present);
      if (present == 0) warn(line);
    }
    if (reader.on_note) reader.on_note(line);
    for (const std::string& warning : file.warnings) warn(fmt::format("{}: {}", name, warning));
    return std::move(file.sets);
  }

  Sets read(SetSource& source, SetUse use) const {
    if (const Input* const from = std::get_if<Input>(&source)) {
      TextInput input(*from);
      return read(input, use);
    }
    if (use == SetUse::seeds && seeds.is_set())
      throw InputError("‹seed_weight› and ‹seeds_where› need a table of seeds, given by ‹seeds›");
    Sets sets = std::move(std::get<Sets>(source));
    settle(sets, use);
    return sets;
  }

  Sets read_references(std::vector<SetSource>& sources) const {
    Sets all;
    for (SetSource& source : sources) {
      const Input* const file = sources.size() > 1 ? std::get_if<Input>(&source) : nullptr;
      for (NamedSet& set : read(source, SetUse::reference)) {
        if (file != nullptr) set.name = std::filesystem::path(file->path).stem().string() + ":" + set.name;
        all.push_back(std::move(set));
      }
    }
    return all;
  }

  // `Actb` is the mouse's gene and `ACTB` the human's, so sets are not joined over letter case unasked.
  void warn_of_letter_case(const Sets& sets, std::string_view what) const {
    if (!reader.on_warning || known.empty()) return;
    Names unlike = members_of(sets);
    std::erase_if(unlike, [&](const std::string& name) {
      return has(name) || find_ignoring_case(known, name) == nullptr;
    });
    if (unlike.empty()) return;
    warn(fmt::format(
        "{} of the {} differ only in letter case from the other genes, as {} from {}, and do not match; use "
        "one organism and one spelling, or join them with ‹map›",
        counted(unlike.size(), "name"), what, unlike[0], *find_ignoring_case(known, unlike[0])));
  }

  void warn(const std::string& line) const {
    if (reader.on_warning) reader.on_warning(line);
  }
};

InformedReader by_network(const SetReader& reader) {
  return {reader, reader.network != nullptr ? reader.network->node_names : std::span<const std::string>()};
}

}  // namespace

Sets SetReader::read(SetSource source, SetUse use) const {
  return by_network(*this).read(source, use);
}

Sets SetReader::read_seeds(SetSource source, const SeedOptions& options) const {
  return InformedReader{*this, by_network(*this).known, options}.read(source, SetUse::seeds);
}

Sets SetReader::read_references(std::vector<SetSource> sources) const {
  Sets sets = by_network(*this).read_references(sources);
  by_network(*this).warn_of_letter_case(sets, "sets");
  return sets;
}

ComparedSets SetReader::read_compared(SetSource found, SetUse use, std::vector<SetSource> references,
                                      std::optional<SetSource> background) const {
  ComparedSets sets;
  if (network != nullptr) {
    sets = {read(std::move(found), use), read_references(std::move(references)), {}};
    if (background) sets.background = read(std::move(*background), SetUse::genes)[0].members;
    if (use == SetUse::communities && sets.found.size() == 1)
      by_network(*this).warn_of_letter_case(sets.found, "list");
    return sets;
  }
  // A pipe can be read only once, so the references go by a first look at what was found.
  std::optional<TextInput> input;
  if (const Input* const from = std::get_if<Input>(&found)) input.emplace(*from);
  Names names;
  try {
    if (!input) by_network(*this).settle(std::get<Sets>(found), use);
    names = members_of(input ? by_network(*this).parse(*input, use, true).sets : std::get<Sets>(found));
  } catch (const InputError&) {
    names.clear();  // It may be clear once the references are known; if not, it is refused then.
  }
  sets.reference = InformedReader{*this, names}.read_references(references);
  names = members_of(sets.reference);
  sets.found = input ? InformedReader{*this, names}.read(*input, use) : std::move(std::get<Sets>(found));
  if (background) sets.background = InformedReader{*this, names}.read(*background, SetUse::genes)[0].members;
  names = background ? sets.background : members_of(sets.found);
  std::ranges::sort(names);
  InformedReader{*this, names}.warn_of_letter_case(sets.reference, "sets");
  if (background) InformedReader{*this, names}.warn_of_letter_case(sets.found, "communities");
  return sets;
}

}  // namespace stratawalk
