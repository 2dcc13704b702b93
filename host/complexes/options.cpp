#include "stratawalk/complexes.hpp"

namespace stratawalk {

Options describe(ComplexOptions& options) {
  const auto left_out = [&options] {
    Words parts;
    for (const auto& part : ingredient_names()) {
      if (!(options.ingredients.*part.second)) parts.push_back(part.first);
    }
    return parts;
  };
  const auto leave_out = [&options](const Words& parts) {
    for (const std::string& part : parts)
      options.ingredients.*choose(ingredient_names(), part, "without") = false;
  };
  Options all;
  all.add_count_or_auto("top", options.top, "The first N of the ranking; auto gives those that score well")
      .within(1, 1e15);
  all.add("fdr", options.fdr, "The false discovery rate at which the default list ends; 1 for no such end")
      .within(0.01, 1);
  all.add("max_overlap", options.max_overlap, "The largest Jaccard similarity of two in the list")
      .within(0, 1);
  all.add("screened", options.screened_only, "Keep only the new complexes that pass the screen");
  all.add("without", Access<Words>{left_out, leave_out}, form_of(ingredient_names()),
          "Parts of the method to leave out, to measure them");
  return all;
}

void ComplexOptions::check() const {
  described(*this).check();
  if (screened_only && known.empty())
    throw InputError("‹screened› needs complexes to learn from; give ‹known› SETS");
}

}  // namespace stratawalk
