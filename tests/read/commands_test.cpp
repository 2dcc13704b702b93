// Several files, selection, maps and sets; and info and convert from the command line.
#include <fmt/ranges.h>

#include "stratawalk/sets.hpp"
#include "tests/read/reading.hpp"

namespace stratawalk::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Reading : public testing::Test, protected Workspace {
 protected:
  /// What convert writes, without its header and on one line; or its error.
  std::string converted(const std::string& arguments) const {
    const Outcome outcome = shell("stratawalk convert --quiet " + arguments);
    if (outcome.exit_code != 0) return outcome.exit_code == 2 ? outcome.err : "crashed";
    std::string rows = outcome.out.substr(outcome.out.find('\n') + 1);
    rows.pop_back();
    std::ranges::replace(rows, '\t', ' ');
    std::ranges::replace(rows, '\n', '/');
    return rows;
  }

  std::string sets(std::string_view text, bool seeds, std::string_view name = "sets.txt") const {
    const Network network =
        make_network({"p", "q", "r", "s", "heat shock", "1,2-diol"}, {{"x", {{0, 1}}, {}}});
    const std::string file = write(name, text);
    std::vector<std::string> parts;
    try {
      for (const NamedSet& set : seeds ? read_seeds(file, network) : read_sets(file)) {
        const bool single = set.members == std::vector{set.name};
        parts.push_back(single ? set.name : fmt::format("{}={}", set.name, fmt::join(set.members, "+")));
      }
    } catch (const InputError& error) {
      return fmt::format("error: {}", error.what());
    }
    return fmt::format("{}", fmt::join(parts, "/"));
  }
};

TEST_F(Reading, EachFileIsALayerNamedAfterIt) {
  shell(
      "mkdir a b; echo p q >a/net.tsv; echo q r >b/net.tsv; echo p r | gzip >ppi.v2.tsv.gz; echo x y "
      ">far.tsv");
  EXPECT_EQ(converted("a/net.tsv ppi.v2.tsv.gz - <b/net.tsv"), "p q net/p r ppi.v2/q r stdin");
  EXPECT_EQ(converted("a/net.tsv b/net.tsv"), "p q a/net.tsv/q r b/net.tsv");
  EXPECT_THAT(converted("a/net.tsv far.tsv b/net.tsv"), refused("\"p\"", "far.tsv has \"x\"", "--map"));
  EXPECT_THAT(converted("far.tsv ./far.tsv"), refused("twice"));
  EXPECT_THAT(converted("far.tsv none.tsv"), refused("none.tsv", "No such file"));
  EXPECT_THAT(converted("a"), refused("directory"));
}

TEST_F(Reading, GzipMayHaveSeveralMembersButNoDamage) {
  shell(
      "seq 30000 | sed 's/$/ hub/' | gzip >big.gz; (cat big.gz; echo p hub | gzip) >two.gz;"
      "head -c 30000 big.gz >cut.gz; head -c -3 big.gz >tail.gz; (head -c -8 big.gz; echo 1234567) >sum.gz");
  EXPECT_THAT(shell("cat two.gz | stratawalk info -").out, HasSubstr("30001 edges"));
  EXPECT_THAT(converted("cut.gz"), refused("cut.gz", "truncated"));
  EXPECT_THAT(converted("tail.gz"), refused("truncated"));
  EXPECT_THAT(converted("sum.gz"), refused("damaged"));
}

TEST_F(Reading, AnEndlessLineIsRefusedAtItsLimit) {
  EXPECT_THAT(shell("(echo p q; echo q r; yes x | tr -d '\\n') | stratawalk info -").err,
              refused("line 3", "64 MiB"));
}

TEST_F(Reading, SettingsApplyToAllFilesOrToOne) {
  write("string.txt", "protein1 protein2 combined_score\np q 900\nq r 700\nr s 150\n");
  write("coex.csv", "a,b,cor,organ\np,q,-0.8,lung\np,r,0.3,lung\np,s,0.5,liver\n");
  write("ppi.tsv", "p\tq\n");
  EXPECT_EQ(converted("--min-weight 700 string.txt ppi.tsv"), "p q 1 ppi/p q 900 string/q r 700 string");
  EXPECT_EQ(converted("--min-weight string=800 --min-weight 0.4 --weights coex.csv:abs string.txt coex.csv"),
            "p q 0.8 coex/p s 0.5 coex/p q 900 string");
  EXPECT_EQ(converted("--where coex:organ=Liver --weights ignore coex.csv ppi.tsv"), "p s coex/p q ppi");
  EXPECT_EQ(converted("--where organ=liver coex.csv ppi.tsv --layers ppi"), "p q");
  EXPECT_THAT(converted("--min-weight 700 --weights abs string.txt coex.csv"),
              refused("coex.csv", "largest weight, 0.8"));
  EXPECT_THAT(converted("--min-weight 700 ppi.tsv"), refused("needs weights"));
  EXPECT_THAT(converted("--min-weight strung:700 string.txt"), refused("strung"));
  EXPECT_THAT(converted("--min-weight high string.txt"), refused("a number"));
  EXPECT_THAT(converted("--where 'cor>=0.5' coex.csv"), refused("--min-weight"));
  EXPECT_THAT(converted("--layers lung string.txt"), refused("lung", "string"));

  write("both.tsv", "p q x 0.9\nq r y 0.1\n");
  EXPECT_THAT(converted("--min-weight 0.5 both.tsv"), refused("\"y\"", "--layers"));
  EXPECT_EQ(converted("--min-weight 0.5 --layers x both.tsv"), "p q");
}

TEST_F(Reading, InfoSaysWhatWasReadAndDropped) {
  write("f.txt", "# Directed graph\nsource target weight\np q 2\nq p 3\nq q 1\nq r 0\nr s 0.5\n");
  EXPECT_THAT(shell("stratawalk convert f.txt --min-weight 0").err,
              AllOf(HasSubstr("read 4 nodes, 2 edges, 1 layer from f.txt"), HasSubstr("read as undirected"),
                    HasSubstr("dropped 1 self-loop, 1 repeated edge, 1 edge of weight 0")));
  EXPECT_THAT(
      shell("stratawalk info f.txt --json --weights abs").out,
      AllOf(testing::StartsWith(R"({"nodes":4,"edges":2,"layers":1,)"), HasSubstr(R"("weights":"abs")")));
  EXPECT_THAT(shell("stratawalk info f.txt").out, HasSubstr("up to 3"));
}

TEST_F(Reading, ConvertKeepsFormulasAsTextAndSparesItsInputs) {
  write("f.tsv", "=SUM(A1)\t-1\n");
  write("map.tsv", "-1\tq\n");
  EXPECT_EQ(converted("f.tsv"), "-1 '=SUM(A1)");
  EXPECT_THAT(converted("f.tsv --map map.tsv -o map.tsv"), refused("also an input"));
  EXPECT_EQ(read("map.tsv"), "-1\tq\n");
}

TEST_F(Reading, MapsJoinLayersAndMergeProteins) {
  write("string.txt",
        "protein1 protein2 combined_score\n9606.ENSP00000000001 9606.ENSP00000000003 400\n"
        "9606.ENSP00000000002 9606.ENSP00000000003 800\n9606.ENSP00000000001 9606.ENSP00000000002 999\n"
        "9606.ENSP00000000003 9606.ENSP00000000009 800\n");
  write("coex.tsv", "ENSG00000000011.7\tENSG00000000012.1\n");
  write("ppi.tsv", "TP53\tMDM2\n");
  write("info.txt",
        "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n9606.ENSP00000000001\tTP53\t3\t\"a\n"
        "9606.ENSP00000000002\tTP53\t4\tb\n9606.ENSP00000000003\tMDM2\t5\tc\"\n");
  write(
      "aliases.txt",
      "#string_protein_id\talias\tsource\n9606.ENSP00000000001\tp53\tEnsembl_HGNC_alias_symbol\n"
      "9606.ENSP00000000001\tTP53\tEnsembl_HGNC_symbol\n9606.ENSP00000000001\tENSG00000000011\tEnsembl_gene\n"
      "9606.ENSP00000000002\tTP53\tUniProt_GN_Name\n9606.ENSP00000000003\tMDM2\tEnsembl_HGNC_symbol\n"
      "9606.ENSP00000000003\tTP53\tKEGG_NAME\n9606.ENSP00000000003\tENSG00000000012\tEnsembl_gene\n");
  write("mart.csv",
        "Gene name,Gene start (bp),Gene stable ID,Protein stable ID "
        "version\nTP53,5,ENSG00000000011,ENSP00000000001.2\n"
        "TP53,5,ENSG00000000011,ENSP00000000002.1\nMDM2,7,ENSG00000000012,ENSP00000000003.1\n,9,"
        "ENSG00000000019,ENSP00000000009.1\n");
  write("genes.txt", "ENSG00000000011 TP53\nENSG00000000012 MDM2\nENSG00000000019 NA\n");
  write(
      "proteins.txt",
      "ENSP00000000001 ENSG00000000011\nENSP00000000002 ENSG00000000011\nENSP00000000003 ENSG00000000012\n");
  for (const char* maps : {"--map info.txt --map genes.txt", "--map aliases.txt", "--map mart.csv",
                           "--map aliases.txt --map info.txt", "--map genes.txt --map proteins.txt"}) {
    EXPECT_EQ(converted(fmt::format("{} string.txt coex.tsv ppi.tsv", maps)),
              "9606.ENSP00000000009 MDM2 string/MDM2 TP53 coex/MDM2 TP53 ppi/MDM2 TP53 string")
        << maps;
  }
  EXPECT_THAT(shell("stratawalk convert string.txt ppi.tsv --map info.txt").err,
              HasSubstr("3 names mapped, 2 merged, 1 did not map (9606.ENSP00000000009)"));
  EXPECT_THAT(converted("string.txt coex.tsv --map proteins.txt"),
              HasSubstr("ENSG00000000011 ENSG00000000012 coex"));
  EXPECT_THAT(converted("coex.tsv --map info.txt"), refused("none of the network's names"));

  write("twice.txt", "TP53 a\nTP53 b\nMDM2 c\n");
  EXPECT_EQ(converted("ppi.tsv --map twice.txt"), "TP53 c");
  write("backwards.txt", "TP53 ENSG00000000011\nMDM2 ENSG00000000012\n");
  EXPECT_EQ(converted("coex.tsv --map backwards.txt"), "MDM2 TP53");
  EXPECT_EQ(converted("ppi.tsv --map genes.txt"), "MDM2 TP53");
}

TEST_F(Reading, ReferenceSets) {
  for (const char* text : {"p\tq\nr\ts\tq\n", "p q\r\n\r\nr s q q\r\n", "p,q,\nr,s,q\n"}) {
    EXPECT_EQ(sets(text, false), "1=p+q/2=r+s+q") << text;
  }
  for (const char* text : {"x\thttp://a\tp\tq\ny\tna\tr\n", "p x\nq x\nr y\n", "x,p\nx,q\ny,r\n",
                           "node\tlabel\np\tx\nq\tx\nr\ty\n",
                           "Table 2\n\nORF\tName\tComplex\tMethod\np\tP\tx\t\"a,b\"\nq\tQ\tx\nr\tR\ty\n",
                           ",\"cluster\",\"gene\"\n1,x,p\n2,x,q\n3,y,r\n4,NA,s\n",
                           "ComplexID\tComplexName\tsubunits(Gene name)\n1\tx\tp;q\n2\ty\tr\n"}) {
    EXPECT_EQ(sets(text, false), "x=p+q/y=r") << text;
  }
  EXPECT_EQ(sets("1 1\n2 1\n3 2\n4 2\n", false), "1=1+2/2=3+4");
  EXPECT_EQ(sets("p q\nq r\n", false), "1=p+q/2=q+r");
  EXPECT_EQ(sets("x\ts\theat shock\t\"q\n#y\t\tr\t\t\n", false, "sets.GMT"), "x=heat shock+\"q/#y=r");
  EXPECT_THAT(sets("p\nq\n", false, "sets.gmt"), refused("line 1", "GMT"));
  EXPECT_THAT(sets("\n", false), refused("empty"));
}

TEST_F(Reading, SeedLists) {
  for (const char* text : {"p\nq\nlost\n", "\xEF\xBB\xBFGene\r\n p\r\n\r\nq \r\np\r\nlost", "p, q, lost\n",
                           "p q lost", "p\tq\tlost\n", "# seeds\n\"p\"\n\"q\"\n\"lost\"\n",
                           "\"\",\"x\"\n\"1\",\"p\"\n\"2\",\"q\"\n\"3\",\"lost\"\n",
                           "\"x\"\n\"1\" \"p\"\n\"2\" \"q\"\n\"3\" \"lost\"\n", "p,\nq,\nlost\n",
                           "logFC\tsymbol\tpadj\n1.5\tp\t0.1\n2\tq\t0.1\n-1\tlost\t0.2\n",
                           ",fold\np,1.5\nq,2\nlost,3\n", "p\t0.5\nq\t0.5\nlost\t0.1\n"}) {
    EXPECT_EQ(sets(text, true), "p/q/lost") << text;
  }
  EXPECT_EQ(sets("heat shock\n1,2-diol\ncold shock\np\n", true), "heat shock/1,2-diol/cold shock/p");
  EXPECT_EQ(sets("p\tq\nr\ts\n", true), "1=p+q/2=r+s");
  EXPECT_EQ(sets("p x\nq x\nr y\n", true), "x=p+q/y=r");
  EXPECT_EQ(sets("x\tnote\tp\tq\ny\tnote\tr\n", true), "x=p+q/y=r");
  EXPECT_THAT(sets("gene\n", true), refused("only a header"));
}

TEST_F(Reading, RealSets) {
  REQUIRE_SHARED_DATA();
  const std::vector<NamedSet> complexes = read_sets(shared_data("formats/CYC2008_complex.tab"));
  EXPECT_EQ(complexes.size(), 408);
  EXPECT_EQ(complexes[1], (NamedSet{"histone deacetylase complex", {"YNL021W", "YDR295C", "YPR179C"}}));
  EXPECT_EQ(read_sets(shared_data("human/hallmark.gmt")).size(), 50);
  for (const char* name :
       {"human/corum.txt", "yeast/cyc.txt", "yeast/mips.txt", "aucs/groups.txt", "hicode/layer1.txt"}) {
    const std::vector<NamedSet> found = read_sets(shared_data(name));
    EXPECT_EQ(fmt::format("{}\n", found.size()), shell(fmt::format("grep -c . '{}'", shared_data(name))).out)
        << name;
  }
}

}  // namespace
}  // namespace stratawalk::test
