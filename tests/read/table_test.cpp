// Edge tables, as people and their programs save them.
#include "tests/read/reading.hpp"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

ReadOptions columns(const std::string& roles) {
  ReadOptions options;
  options.columns = {{"", roles}};
  return options;
}

ReadOptions weights(WeightUse use, std::optional<double> least = std::nullopt) {
  ReadOptions options;
  options.weights = {{"", use}};
  if (least) options.min_weights = {{"", *least}};
  return options;
}

TEST(Table, EveryWayToSaveAPlainListGivesTheSameEdges) {
  for (const char* text : {"p\tq\nq\tr\n",
                           "p q\nq r",
                           "p,q\r\nq,r\r\n",
                           "p;q\rq;r\r",
                           "p|q\nq|r\n",
                           "  p   q \n\tq \t r\n",
                           "p , q\nq, r\n",
                           "\xEF\xBB\xBFp,q\nq,r\n",
                           "\"p\",\"q\"\n\"q\",\"r\"\n",
                           "\"p\" \"q\"\n\"q\" \"r\"\n",
                           "# note, with commas\n% other\n\np\tq\n   \n# more\nq\tr\n\n\n",
                           "p,q,\n,,\nq,r,\n,,\n",
                           "p\tq\nq r\n",
                           "p q\nq\tr\n",
                           "p\t\tq\nq\tr\n",
                           ",p,q\n,q,r\n",
                           "p q # first\nq r\n",
                           "q p\nr q\np q\nq q\n",
                           "source,target\np,q\nq,r\n",
                           "Target\tSOURCE\np\tq\nq\tr\n",
                           "name1 name2\np q\nq r\n",
                           "V1,V2\np,q\nq,r\n",
                           "A\tB\np\tq\nq\tr\n",
                           "Gene A,Gene B\np,q\nq,r\n",
                           "#from\tto\np\tq\nq\tr\n",
                           "# source target\np\tq\nq\tr\n",
                           "source,target\np,q\nsource,target\nq,r\n",
                           "\"\",\"left\",\"right\"\n\"1\",\"p\",\"q\"\n\"2\",\"q\",\"r\"\n",
                           ",0,1\n0,p,q\n1,q,r\n",
                           "\"V1\" \"V2\"\n\"1\" \"p\" \"q\"\n\"2\" \"q\" \"r\"\n",
                           "\"left\"\t\"right\"\n\"7\"\t\"p\"\t\"q\"\n\"9\"\t\"q\"\t\"r\"\n",
                           "1 p q\n2 q r\n",
                           "My screen\n\nsource,target\np,q\nq,r\n",
                           "My screen,\n,\np,q\nq,r\n",
                           "X,from,to\n1,p,q\n2,q,r\n",
                           "from,to\np,q\n\xEF\xBB\xBF\"from\",to\nq,r\n",
                           "sep=;\nsource;target\np;q\nq;r\n",
                           "Exported by,someone\nDate,today\n\nsource,target\np,q\nq,r\n",
                           "Results of the screen\np q\nq r\n",
                           "Source,Target,Type,Id,Label\np,q,Undirected,0,\nq,r,Undirected,1,\n",
                           "source,target,notes\np,q,\"two\nlines, \"\"quoted\"\"\"\nq,r,x\n",
                           "source\ttarget\tnotes\np\tq\t\"5 inch\nq\tr\tend\"\n",
                           "gene1,gene2,pvalue\np,q,0.01\nq,r,0.2\n",
                           "pmid,bait,prey,db\n12,p,q,x\n13,q,r,y\n",
                           "p q 1\nq r 1\n",
                           "p q 0\nq r 0\n",
                           "p q {}\nq r {}\n"}) {
    EXPECT_EQ(read_text(text), "p-q q-r") << text;
  }
}

TEST(Table, EveryWayToSaveWeightsGivesTheSameEdges) {
  for (const char* text :
       {"p\tq\t0.5\nq\tr\t2\n", "p q 5e-1\nq r +2.\n", "p;q;0,5\nq;r;2\n", "p\tq\t0,5\nq\tr\t2\n",
        "p q 0,5\nq r 2,0\n", "p,q,\"0,5\"\nq,r,2\n", "p;q;1,250\nq;r;5,000\n", "p q\t0.5\nq r\t2.0\n",
        "left right size\np q .5\nq r 2\n", "WEIGHT,Target,source\n1,q,p\n4,r,q\n", "p 0.5 q\nq 2.0 r\n",
        "0.5 p q\n2.0 q r\n", "source,target,weight,extra\np,q,1,x\nq,r,4,y\n",
        "p q 0.1\nq p 0.5\nq r 2\nr r 90\n", "source target weight\np q 1\nq r 4\nr s 0\n",
        "p q {'weight': 0.5}\nq r {'a': 1, 'weight': np.float64(2.0)}\n"}) {
    EXPECT_EQ(read_text(text), "p-q:0.25 q-r") << text;
  }
}

TEST(Table, EveryWayToSaveLayersGivesTheSameEdges) {
  for (const char* text : {"p q x\nq r y\n", "layer,from,to\nx,p,q\ny,q,r\n",
                           "gene1 gene2 organ\np q x\nq r y\n", "p q x 0.5\nq r y 2\n", "p q 3 x\nq r 7 y\n",
                           "SUID,shared interaction,shared name\n7,x,p (x) q\n8,y,q (y) r\n"}) {
    EXPECT_EQ(read_text(text), "p-q@x q-r@y") << text;
  }
}

TEST(Table, TheValuesCanShowThatTheLayerComesEarlier) {
  EXPECT_EQ(read_text("x p q\nx q r\ny r s\ny s p\n"), "p-q@x p-s@y q-r@x r-s@y");
  EXPECT_EQ(read_text("p binds q\nq binds r\n"), "p-q q-r");
}

TEST(Table, CommentsAmongTheEdgesAreCounted) {
  EXPECT_THAT(report_of("# top\nfrom,to\n#1,q\np,q\n").summary(), HasSubstr("1 comment line skipped"));
}

TEST(Table, NamesComeBackAsWritten) {
  EXPECT_EQ(read_text("007\t1e5\nNA\tSEPT7\nIL-1β\theat shock 70\n7\t1,2-diol\n"),
            "007-1e5 1,2-diol-7 IL-1β-heat shock 70 NA-SEPT7");
  EXPECT_EQ(read_text("heat shock 70,TP53\nheat shock 90,TP53\n"), "TP53-heat shock 70 TP53-heat shock 90");
  EXPECT_EQ(read_text("\"a, \"\"b\"\"\",c\n5'-end,3\"\n"), "3\"-5'-end a, \"b\"-c");
  EXPECT_EQ(read_text("sp|P1|X sp|P2|Y\n"), "sp|P1|X-sp|P2|Y");
  EXPECT_EQ(read_text("\xFF\xFEp\0\t\0\xB2\x03\r\0\n\0"s), "p-β");
}

TEST(Table, AFirstRowIsAnEdgeUnlessItIsPlainlyAHeader) {
  EXPECT_EQ(read_text("TP53 MDM2\np q\n"), "MDM2-TP53 p-q");
  EXPECT_EQ(read_text("A B\nB C\n"), "A-B B-C");
  EXPECT_EQ(read_text("a b\nc d\n"), "a-b c-d");
  EXPECT_EQ(read_text("a b\n"), "a-b");
  EXPECT_EQ(read_text("source target layer\np q layer\nq r other\n"), "p-q@layer q-r@other");
  EXPECT_EQ(read_text("TP53 MDM2\n007 1e5\n"), "007-1e5 MDM2-TP53");
  EXPECT_EQ(read_text("A B 0.5\nC D 1\n"), "A-B:0.5 C-D");
  EXPECT_EQ(read_text("A B x\nC D x\nC E y\n"), "A-B@x C-D@x C-E@y");
  EXPECT_EQ(read_text("X Y\nA B\nC D\n"), "A-B C-D X-Y");
  EXPECT_EQ(read_text("node3 node4\nnode1 node2\n"), "node1-node2 node3-node4");
  EXPECT_EQ(read_text("source target\ntarget q\n"), "q-target source-target");
  EXPECT_EQ(read_text("source target weight\ntarget q 2\n"), "q-target");
  EXPECT_EQ(read_text("left right\n1 2\n2 3\n"), "1-2 2-3");
  EXPECT_THAT(read_text("p q heavy\nq r 0.5\nr s 0.2\n"), refused("line 1", "heavy"));
  EXPECT_THAT(read_text("p q\nq r 0.5\nr s 0.2\n"), refused("line 1", "weight is missing"));
}

TEST(Table, TheDataDecidesWholeNumbersOrTheUserIsAsked) {
  EXPECT_EQ(read_text("p q 0\nq r 1\n"), "p-q@0 q-r@1");
  EXPECT_EQ(read_text("p q 1\nq p 2\nq r 2\n"), "p-q@1 p-q@2 q-r@2");
  EXPECT_EQ(read_text("p q 1 0.5\nq p 2 0.5\n"), "p-q@1 p-q@2");
  EXPECT_THAT(read_text("p q 1\nq r 2\n"),
              refused("--columns source,target,layer", "--columns source,target,weight"));
  EXPECT_THAT(read_text("p q 1 0.5\nq r 2 0.5\n"), refused("--columns source,target,layer,weight"));
  EXPECT_THAT(read_text("p q 1\nq r X\nr s 2\n"), refused("line 2", "--columns"));
  EXPECT_EQ(read_text("p q 1\nq r 2\n", columns("source,target,layer")), "p-q@1 q-r@2");
  EXPECT_EQ(read_text("p q 1\nq r 2\n", weights(WeightUse::use)), "p-q:0.5 q-r");
  EXPECT_EQ(read_text("p q 400\nq r 800\n"), "p-q:0.5 q-r");
  EXPECT_THAT(report_of("p q 400\nq r 800\n").warnings,
              testing::ElementsAre(HasSubstr("‹columns› source,target,layer")));

  std::string late_fraction;
  for (int i = 0; i < 2000; ++i) late_fraction += fmt::format("p q {}\n", i % 3);
  EXPECT_EQ(read_text(late_fraction + "q r 0.5\n"), "p-q q-r:0.25");
}

TEST(Table, BadWeightsNameTheLineAndTheRemedy) {
  EXPECT_THAT(read_text("p q 0.5\nq r -1\n"), refused("f.txt, line 2", "--weights abs", "--weights ignore"));
  EXPECT_THAT(read_text("p q 5\nq r -1\n"), refused("line 2", "--weights abs"));
  for (const char* bad : {"NaN", "inf", "-Inf", "NA", "#DIV/0!", "1e999", "high", "12%", "1,234.5"}) {
    EXPECT_THAT(read_text(fmt::format("p\tq\t0.5\nq\tr\t{}\nr\ts\t0.1\n", bad)),
                refused("line 2", "--weights ignore"));
  }
  EXPECT_THAT(read_text("p\tq\t1,250\nq\tr\t300\n"), refused("line 1", "thousands"));
  EXPECT_THAT(read_text("p;q;0,5\nq;r;1.250\n"), refused("line 2", "decimal mark"));
  EXPECT_EQ(read_text("p q 0.5\nq r -1\n", weights(WeightUse::abs)), "p-q:0.5 q-r");
  EXPECT_EQ(read_text("p q 0.5\nq r NaN\n", weights(WeightUse::ignore)), "p-q q-r");
  EXPECT_EQ(read_text("p q 0.5\nq r -1\nr s 0.7\ns t 0.1\n", weights(WeightUse::ignore, 0.5)), "p-q r-s");
  EXPECT_EQ(read_text("p q 1e-12\nq r 1e12\n"), "p-q:1e-24 q-r");
}

TEST(Table, MalformedFilesAreRefusedWithTheCause) {
  EXPECT_THAT(read_text(""), refused("empty"));
  EXPECT_THAT(read_text("# nothing\n"), refused("no edges"));
  EXPECT_THAT(read_text("source,target\n"), refused("no edges"));
  EXPECT_THAT(read_text("p p\n"), refused("no edges"));
  EXPECT_THAT(read_text("p\nq\n"), refused("two columns"));
  EXPECT_THAT(read_text("p,0.5\nq,0.25\n"), refused("fractions"));
  EXPECT_THAT(read_text("p,q\r\nr\r\nq,r\r\n"), refused("line 2", "two nodes"));
  EXPECT_THAT(read_text("p q\nq r\nheat shock r\n"), refused("line 3", "quote"));
  EXPECT_THAT(read_text("source,target,weight\np,q,0,5\nq,r,0,7\n"), refused("line 2", "4 fields"));
  EXPECT_THAT(read_text("source,target,weight\np,q,1\nTotal,,1\n"), refused("line 3", "empty"));
  EXPECT_THAT(read_text("p,q\nq,\"r\ns\"\n"), refused("line 2", "line end"));
  EXPECT_THAT(read_text("p,q\nq,\"r\nr,s\n"), refused("line 2", "quote"));
  EXPECT_THAT(read_text("p,q\nq,caf\xE9\n"), refused("line 2", "UTF-8"));
  EXPECT_THAT(read_text("p q\n" + std::string(5000, 'r') + " q\n"), refused("line 2", "4096"));
  EXPECT_THAT(read_text("PK\3\4...."), refused("zip"));
  EXPECT_THAT(read_text("PK\3\4[Content_Types].xml"), refused("Excel"));
  EXPECT_THAT(read_text("p q\n\0\0"s), refused("line 2", "NUL"));
  EXPECT_THAT(read_text("<!DOCTYPE html>\n<html>"), refused("web page"));
}

TEST(Table, ColumnsCanBeNamedByPositionOrHeading) {
  const char* text = "id,left,right,cor,lag\n1,p,q,0.5,4\n2,q,r,1,2\n";
  EXPECT_EQ(read_text(text, columns("-,source,target")), "p-q q-r");
  EXPECT_EQ(read_text(text, columns("skip,source,target,,weight")), "p-q q-r:0.5");
  EXPECT_EQ(read_text(text, columns("source=Left,target=3")), "p-q:0.5 q-r");
  EXPECT_EQ(read_text(text, columns("source=left,target=right,layer=lag")), "p-q@4 q-r@2");
  EXPECT_THAT(read_text(text, columns("weight=size")), refused("size", "lag"));
  EXPECT_THAT(read_text(text, columns("source,colour")), refused("not a role"));
  EXPECT_THAT(read_text("p q\n", columns("source,target,weight")), refused("2 columns"));
}

TEST(Table, TheFirstErrorIsFoundWhateverThreadMeetsIt) {
  std::string text;
  for (int line = 1; line <= 150'000; ++line) {
    text += fmt::format("n{}\tn{}\t{}\r\n", line % 999, line % 1000,
                        line > 60'000 && line % 7 == 0 ? "bad" : "0.5");
  }
  ReadOptions options;
  options.threads = 4;
  EXPECT_THAT(read_text(text, options), refused("line 60004:"));
}

TEST(Table, QuotedLineEndsMayFallAcrossChunks) {
  std::string text = "source,target,notes\n";
  for (int row = 0; row < 30'000; ++row) text += fmt::format("a{0},b{0},\"one\ntwo,three\nfour\"\n", row);
  EXPECT_EQ(report_of(text).edges, 30'000);
  EXPECT_THAT(read_text(text + "x\n"), refused("line 90002:"));
}

TEST(Table, LayersHaveALimit) {
  std::string text = "source target layer\n";
  for (std::size_t layer = 0; layer < 300; ++layer) text += fmt::format("p q L{}\n", layer);
  EXPECT_EQ(report_of(text).layers.size(), 300);
  for (std::size_t layer = 300; layer <= kMostLayers; ++layer) text += fmt::format("p q L{}\n", layer);
  EXPECT_THAT(read_text(text), refused("limit of 65535"));
}

}  // namespace
}  // namespace stratawalk::test
