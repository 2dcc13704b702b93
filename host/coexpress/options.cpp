#include "stratawalk/coexpress.hpp"

namespace stratawalk {

Options describe(ExpressionReadOptions& options) {
  Options all;
  all.group("Reading");
  all.add("genes_in", options.genes_in, "Which way the table lies");
  all.add("gene_column", options.gene_column, "The column of names; by default the first").typed_as("NAME|N");
  return all;
}

Options describe(CoexpressOptions& options) {
  Options all;
  all.group("Reading");
  all.add("values", options.values, "Counts become log counts per million");
  all.group("Filters");
  all.add("max_missing", options.max_missing, "The share of samples in which a gene may be missing")
      .within(0, 1);
  all.add("max_zeros", options.max_zeros, "The share of samples in which it may be 0").within(0, 1);
  all.add("min_variance", options.min_variance, "Its variance must be above this").within(0, INFINITY);
  all.add("min_mean", options.min_mean,
          "Its least mean; by default 1 count per million, and none for normalised values")
      .also("min_cpm");
  all.group("Edges");
  all.add("method", options.correlation, "The correlation");
  all.add("signed", options.is_signed, "Join only genes that rise and fall together").also("unsigned");
  all.add("threshold", options.threshold, "The least size of a correlation").within(0, 1);
  all.add("top", options.top, "The most partners for a gene; 0 for no limit").within(0, kMostNodes);
  all.add("partners", options.partners, "Which genes of a pair must have the other in their top");
  return all;
}

void CoexpressOptions::check() const {
  described(*this).check();
}

}  // namespace stratawalk
