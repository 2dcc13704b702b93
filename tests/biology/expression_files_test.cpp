// `coexpress` on files as users save them.
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* kClean =
    "gene\ta\tb\tc\td\te\tf\n"
    "HMMR\t1.5\t2.25\t3\t4.5\t5\t6.5\n"
    "007\t2\t3.5\t4.25\t6.5\t6.75\t9.5\n"
    "IL-1β\t9.5\t7.5\t6.5\t4\t3.25\t0.5\n"
    "ECT2\t1.5\t9.5\t2.5\t8.5\t3.5\t0.5\n";

class ExpressionFiles : public testing::Test {
 protected:
  ExpressionFiles() { space.write("clean.tsv", kClean); }

  /// Runs `coexpress` on what `filter` makes of the clean file.
  Outcome run(const std::string& filter, const std::string& flags = "") const {
    return space.shell("(" + filter + ") <clean.tsv >matrix && stratawalk coexpress matrix " + flags);
  }

  void expect_refused(const std::string& filter, const std::string& message,
                      const std::string& flags = "") const {
    const Outcome outcome = run(filter, flags + " -o out.tsv");
    EXPECT_EQ(outcome.exit_code, 2) << filter;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(space.files(), testing::Not(testing::Contains("out.tsv")));
  }

  Workspace space;
};

TEST_F(ExpressionFiles, WritesALayerThatTheOtherCommandsRead) {
  const Outcome outcome = run("cat");
  EXPECT_THAT(outcome.out,
              testing::MatchesRegex("source\ttarget\tweight\tsign\n007\tHMMR\t0.99[0-9]*\t1\n"
                                    "007\tIL-1β\t0.99[0-9]*\t-1\nHMMR\tIL-1β\t0.99[0-9]*\t-1\n"));
  EXPECT_THAT(outcome.err, HasSubstr("4 genes in rows, 6 samples"));
  EXPECT_THAT(run("cat", "-o layer.csv.gz && stratawalk convert layer.csv.gz | cut -f 1,2").out,
              "source\ttarget\n007\tHMMR\n007\tIL-1β\nHMMR\tIL-1β\n");
  EXPECT_EQ(run("cat", "--signed | wc -l").out, "2\n");
}

TEST_F(ExpressionFiles, EveryUsualFormGivesTheSameLayer) {
  const std::string expected = run("cat").out;
  for (
      const char* filter : {
          "gzip",
          R"(tr '\t' ,)",
          R"(tr '\t.' ';,')",
          R"(tr . ,)",
          R"(tr '\t' ' ')",
          R"(sed 's/$/\t\r/')",
          "sed 1s/gene//",
          R"(sed '1s/gene\t//')",
          R"(sed '1s/gene\t//; s/^[^\t]*/"&"/' | tr '\t' ' ')",
          R"(sed '1s/.*/\t0\t1\t2\t3\t4\t5/')",
          R"(sed '1s/.*/Gene\t17\t4\t23\t8\t15\t16/')",
          R"(sed '1s/.*/17\t4\t23\t8\t15\t16/')",
          "sed 1s/^/#/",
          "sed 1d",
          R"(awk '{print $2, $3, $1, $4, $5, $6, $7}')",
          R"(sed 's/^/\t/')",
          "cat; echo Total 15 23 16 24 19 17 | tr ' ' '\\t'",

          "sed '1!G;h;$!d' | sed '$d'",
          "echo 'Table S1: expression'; echo; cat",
          R"(awk '{print (NR > 1 ? NR - 1 : "") "\t" $0}')",
          R"(sed '1s/$/\tbiotype/; 2,$s/$/\tprotein coding/')",
          R"(echo '# Program:featureCounts v2; Command:"featureCounts" "-a"';
              sed '1s/\t/\tChr\tStart\tEnd\tStrand\tLength\t/; 2,$s/\t/\t1\t11869\t12227\t+\t1735\t/')",
          R"(printf '#1.2\n4\t6\n'; sed '1s/\t/\tDescription\t/; 2,$s/\t/\tna\t/')",
          R"(printf '#1.3\n4\t6\t1\t1\n'; sed '1s/\t/\trank\t/; 2,$s/\t/\t3\t/; 1a age\tna\t1\t2\t3\t4\t5\t6')",
          R"(printf '!Series_title\t"x"\n!Sample_age\t1\t2\t3\t4\t5\t6\n'; cat; echo '!series_matrix_table_end')",
          R"(cat; printf 'gap\t1.5\tNA\t3\t4\t5\t6\nend\t1.5\t2\t3\t4\t5\t\n')",
          R"(cat; printf 'HMMR\t.1\t.9\t.1\t.2\t.1\t.3\n\t1.5\t2\t3\t4\t5\t6\n__no_feature\t1\t2\t3\t4\t5\t6\n')",
          R"(cat; printf '1-Mar\t1.5\t2\t3\t4\t5\t6\nNA\t1.5\t2\t3\t4\t5\t6\nNA\t2.5\t2\t3\t4\t5\t6\n')",
      }) {
    const Outcome outcome = run(filter);
    EXPECT_EQ(outcome.out, expected) << filter << "\n" << outcome.err;
  }
}

TEST_F(ExpressionFiles, GenesMayBeColumns) {
  const std::string turn = R"(awk '{for (i = 1; i <= NF; i++) t[i] = t[i] (NR > 1 ? "," : "") $i}
                                   END {for (i = 1; i <= NF; i++) print t[i]}')";
  EXPECT_EQ(run(turn, "--genes-in columns").out, run("cat").out);
  EXPECT_THAT(run(R"(sed '2,$s/^/ENSG00000000000/' | )" + turn).err, HasSubstr("4 genes in columns"));
  expect_refused("for row in '' a b c; do echo $row,$(seq -s , 1000); done", "--genes-in");
}

TEST_F(ExpressionFiles, GenesTakeTheOtherLayersNames) {
  const std::string ensembl = "sed 's/^HMMR/ENSG00000072571.20/'";
  EXPECT_THAT(run(ensembl).out, HasSubstr("007\tENSG00000072571\t"));
  space.write("biomart.tsv", "Gene stable ID\tGene name\nENSG00000072571\tHMMR\n");
  const Outcome mapped = run(ensembl, "--map biomart.tsv");
  EXPECT_EQ(mapped.out, run("cat").out);
  EXPECT_THAT(mapped.err, HasSubstr("renamed 1 gene; 3 that the map lacks"));
  EXPECT_EQ(run(R"(awk '{print (NR > 1 ? "probe" NR : "id") "\t" $0}')", "--gene-column gene").out,
            mapped.out);
  expect_refused("sed /HMMR/d", "has none of", "--map biomart.tsv");
}

TEST_F(ExpressionFiles, SaysWhatIsWrong) {
  expect_refused("sed s/4.25/high/", "line 3: \"high\" under \"c\" is not a plain number");
  expect_refused("sed s/4.25/-Inf/", "line 3: \"-Inf\" under \"c\" is infinite");
  expect_refused("sed s/4.25/4,250/", "line 3: the comma in \"4,250\" may group thousands");
  expect_refused(R"(sed 's/\t4.25//')", "line 3: 6 fields where the table has 7");
  expect_refused("sed 's/4.25/4\t25/'", "line 3: 8 fields");
  expect_refused("printf 'gene;a;b;c\\nA;1.234;850;7\\nB;20;3.100;12\\n'", "line 2: the point in \"1.234\"");
  expect_refused("printf 's1,s2,s3,s4\\n5,1,2,3\\n9,4,5,7\\n'", "the first column holds values");
  expect_refused("cat", "no two of the 4 genes", "--threshold 1");
  expect_refused("cut -f 2-", "the first column holds values");
  expect_refused("cut -f 1-3", "2 samples");
  expect_refused("head -n 1", "no genes");
  expect_refused(":", "empty");
  expect_refused(R"(sed '1s/$/\tg/; 2,$s/$/\tNA/')", "the sample \"g\" has no values");
  expect_refused("sed s/4.25/-1/", "negative", "--values counts");
  expect_refused("cat", "--threshold must be from 0 to 1", "--threshold 80");
  expect_refused("cat", "has only these: gene, a", "--gene-column symbol");
  EXPECT_EQ(run("cat", "-o matrix").exit_code, 2);
}

TEST_F(ExpressionFiles, CovariatesAreMatchedByName) {
  const auto with = [&](const std::string& sheet, const std::string& flags = "") {
    space.write("samples", sheet);
    return run("cat", "--threshold 0.1 --covariates samples " + flags);
  };
  const Outcome expected = with("sample\tsite\na\tx\nb\ty\nc\tz\nd\tx\ne\ty\nf\tz\n");
  EXPECT_THAT(expected.err, HasSubstr("regressed out site (3 groups)"));
  EXPECT_NE(expected.out, run("cat", "--threshold 0.1").out);
  for (const char* sheet :
       {"file,id,day\n6.fq,f,3\n5.fq,e,2\n4.fq,d,1\n3.fq,c,3\n2.fq,b,2\n1.fq,a,1\n7.fq,g,1\n",
        "\"site\"\n\"a\" 1\n\"b\" 2\n\"c\" 3\n\"d\" 1\n\"e\" 2\n\"f\" 3\n",
        "ID\ta\tb\tc\td\te\tf\nsite\tx\ty\tz\tx\ty\tz\n"}) {
    EXPECT_EQ(with(sheet).out, expected.out) << sheet;
  }
  EXPECT_THAT(with("id,site\na,x\nb,x\nc,x.\nd,y\ne,y\nf,y\n").err, HasSubstr("only one sample has \"x.\""));
  EXPECT_THAT(with("id,site\na,x\nb,x\nc,X\nd,X\ne,y\nf,y\n").err, HasSubstr("has both \"X\" and \"x\""));
  const std::string two = "id,day,age\na,1,31\nb,2,45\nc,3,NA\nd,1,52\ne,2,60\nf,3,45\n";
  EXPECT_THAT(with(two).err, HasSubstr("line 4: the sample \"c\" has no \"age\""));
  EXPECT_EQ(with(two, "--covariate day").out, expected.out);
  EXPECT_THAT(with(two, "--covariate day:number").err, HasSubstr("day (a number)"));
  EXPECT_THAT(with(two, "--covariate sex").err, HasSubstr("no such covariate"));
  EXPECT_THAT(with("id,day\na,1\nb,2\nc,1\n").err, HasSubstr("sample \"d\" is not here"));
  EXPECT_THAT(with("a,1\nb,2\nc,3\nd,1\ne,2\nf,3\n").err, HasSubstr("no header"));
}

// The expected figures are NumPy's, in double precision; bench/quality compares every edge.
TEST_F(ExpressionFiles, AgreesWithNumpyOnRealCounts) {
  REQUIRE_SHARED_DATA();
  const Outcome outcome =
      space.shell("stratawalk coexpress " + shared_data("human/counts.tsv.gz") +
                  " --top 0 --threshold 0.95 | awk 'NR > 1 {n++; s += $3 * $4} END {print n, s}'");
  EXPECT_THAT(outcome.out, "42264 21838.1\n");
  EXPECT_THAT(outcome.err, HasSubstr("one component"));
}

}  // namespace
}  // namespace stratawalk::test
