// The corners of each format's specification, and real files.
#include "tests/read/reading.hpp"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;

ReadOptions where(std::vector<RowFilter> filters) {
  ReadOptions options;
  for (RowFilter& filter : filters) options.filters.push_back({"", std::move(filter)});
  return options;
}

TEST(Formats, RealFilesGiveTheirPublishedCounts) {
  REQUIRE_SHARED_DATA();
  struct Case {
    const char* path;
    std::array<std::uint64_t, 3> counts;
  };
  for (const Case& known :
       std::initializer_list<Case>{{"formats/9606.protein.links.detailed.v12.0.txt.gz", {4168, 4999, 1}},
                                   {"formats/string_interactions.tsv", {86, 293, 1}},
                                   {"formats/biogrid_test.tab3.txt", {99, 50, 2}},
                                   {"formats/BIOGRID-ORGANISM-Bos_taurus-3.1.74.mitab", {107, 79, 1}},
                                   {"formats/galFiltered.sif", {330, 359, 2}},
                                   {"formats/CytoscapeInput-edges-brown.txt", {136, 299, 1}},
                                   {"formats/edgelist.csv", {81, 577, 1}},
                                   {"formats/UKfaculty_adj.csv", {81, 577, 1}},
                                   {"formats/atted.graphml", {41, 118, 1}},
                                   {"formats/karate.gml", {34, 78, 1}},
                                   {"formats/netscience.mtx", {1461, 2742, 1}},
                                   {"formats/wiki-Vote.txt", {173, 296, 1}},
                                   {"formats/jazz.net", {198, 2742, 1}},
                                   {"formats/multilayer_intra.net", {5, 6, 2}},
                                   {"formats/multilayer.net", {5, 6, 2}},
                                   {"formats/florentine.mpx", {15, 35, 2}},
                                   {"formats/celegans_genetic_multiplex.edges", {3866, 7874, 6}},
                                   {"aucs/aucs.mpx", {61, 620, 5}},
                                   {"plcdm/multilayer.tsv", {1318, 3534, 2}}}) {
    const std::string path = shared_data(known.path);
    const ReadReport report = read_network({path}).report;
    EXPECT_EQ((std::array<std::uint64_t, 3>{report.nodes, report.edges, report.layers.size()}), known.counts)
        << path;
    EXPECT_THAT(Workspace().shell(fmt::format("cat '{}' | stratawalk info - --json", path)).out,
                HasSubstr(fmt::format("\"nodes\":{},\"edges\":{},\"layers\":{}", known.counts[0],
                                      known.counts[1], known.counts[2])))
        << path;
  }
}

TEST(Formats, TheSameNetworkInTwoRealFormatsIsTheSame) {
  REQUIRE_SHARED_DATA();
  const auto edges = [](const char* path) { return edges_of(read_network({shared_data(path)}).network); };
  EXPECT_EQ(edges("formats/edgelist.csv"), edges("formats/UKfaculty_adj.csv"));
  EXPECT_EQ(edges("aucs/aucs.mpx"), edges("aucs/edges.tsv"));
}

TEST(Formats, TheHumanMultiplexGivesItsCounts) {
  REQUIRE_SHARED_DATA();
  EXPECT_THAT(read_network({shared_data("human/ppi.tsv.gz"), shared_data("human/pathways.tsv.gz"),
                            shared_data("human/coexpression.tsv.gz")})
                  .report.summary(),
              HasSubstr("17850 nodes, 584626 edges, 3 layers"));
}

TEST(Formats, TheMultiomeIsReadThoughOneLayerHasAFewNa) {
  REQUIRE_SHARED_DATA();
  EXPECT_THAT(Workspace().shell("stratawalk info " + shared_data("human/multiome/*")).out,
              HasSubstr("18311 nodes, 2166766 edges, 17 layers"));
}

TEST(Formats, Matrices) {
  for (const char* text :
       {",p,q,r\np,0,1,0\nq,1,0,4\nr,0,4,0\n", "gene\tp\tq\tr\np\t1\t1\t0\nq\t1\t1\t4\nr\t0\t4\t1\n",
        "p q r\np 0 1 0\nq 1 0 4\nr 0 4 0\n", ",p,q,r\nr,0,4,0\np,0,1,0\nq,1,0,4\n",
        ";p;q;r\np;NA;0,5;0\nq;NA;NA;2\nr;NA;NA;NA\n", ",p,q,r\np,,,\nq,1,,\nr,0,4,\n",
        "p,q,r\n0,1,0\n1,0,4\n0,4,0\n", ",V1,V2,V3\np,0,1,0\nq,1,0,4\nr,0,4,0\n"}) {
    EXPECT_EQ(read_text(text), "p-q:0.25 q-r") << text;
  }
  EXPECT_EQ(read_text("0 1 0\n1 0 1\n0 1 0\n"), "1-2 2-3");
  EXPECT_EQ(read_text(",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n"), "0-1 1-2");
  EXPECT_EQ(read_text(",IL.6,X7SK\nIL-6,0,1\n7SK,1,0\n"), "7SK-IL-6");
  EXPECT_THAT(read_text(",a1,b1,c1,d1,e1\np,1,2,3,4,5\nq,1,2,3,4,5\n"), refused("line 2", "matrix"));
  EXPECT_THAT(read_text(",p,q,r\np,0,1,0\nq,1,0,4\n"), refused("2 rows"));
  EXPECT_THAT(read_text(",V1,V2,V3,V4,V5\n1,0,1,0,one,0\n2,1,0,0,0,0\n"), refused("line 2", "one"));
  EXPECT_THAT(read_text(",p,q\np,1,-0.5\nq,-0.5,1\n"), refused("line 2", "--weights abs"));
}

TEST(Formats, Sif) {
  EXPECT_EQ(read_text("p binds q r\ns\nq cuts r\n", {}, "f.SIF"), "p-q@binds p-r@binds q-r@cuts");
  EXPECT_EQ(read_text("heat shock\tinteracts with\tq\n"), "heat shock-q");
  EXPECT_EQ(read_text("A pp B\nC pd D E\n"), "A-B@pp C-D@pd C-E@pd");
  EXPECT_EQ(read_text("source interaction target\np pp q\n", {}, "f.sif"), "p-q");
  EXPECT_THAT(read_text("p pp q\nq r\n", {}, "f.sif"), refused("line 2"));
}

TEST(Formats, PajekAndInfomap) {
  const std::string nodes = "% note\n*Network n\n*Vertices 3\n1 \"p one\" 0.1 0.2\n2 q\n";
  EXPECT_EQ(read_text(nodes + "*Arcs\n1 2 4 c Blue\n*EDGES\n02 3 c Red\n"), "3-q:0.25 p one-q");
  EXPECT_EQ(read_text(nodes + "*Edgeslist\n2 1 3\n*Partition x\n*Vertices 3\n1\n1\n2\n"), "3-q p one-q");
  EXPECT_EQ(read_text(nodes + "*Matrix\n0 1 0\n1 0 2\n0 2 0\n"), "3-q p one-q:0.5");
  EXPECT_EQ(read_text("*Vertices 3 1\n*Matrix\n0 1\n"), "1-3");
  EXPECT_EQ(read_text(nodes + "*Arcs :1 \"likes\"\n1 2\n*Edges :2\n2 3\n1: 1 3\n"),
            "3-q@2 3-p one@likes p one-q@likes");
  EXPECT_EQ(read_text("*Vertices 2\n1 x\n2 x\n*Edges\n1 2\n"), "x (1)-x (2)");
  EXPECT_TRUE(report_of(nodes + "*Arcs\n1 2\n").files[0].directed);
  EXPECT_FALSE(report_of(nodes + "*Arcs\n*Edges\n1 2\n").files[0].directed);
  EXPECT_THAT(report_of("*Intra\n1 1 2\n2 1 3\n*Inter\n1 1 2 0.4\n").warnings,
              testing::ElementsAre(HasSubstr("1 link between layers")));
  EXPECT_THAT(read_text(nodes + "*Edges\n1 4\n"), refused("line 7", "from 1 to 3"));
  EXPECT_THAT(read_text("*Vertices 1000000000000\n*Edges\n1 2\n"), refused("line 1", "limit"));
  EXPECT_EQ(read_text("*Vertices 2000000000\n*Edges\n1 2000000000\n"), "1-2000000000");
}

TEST(Formats, MatrixMarket) {
  const std::string banner = "%%MatrixMarket matrix ";
  EXPECT_EQ(read_text(banner + "coordinate pattern symmetric\n% note\n3 3 2\n2 1\n3 2\n"), "1-2 2-3");
  EXPECT_EQ(read_text(banner + "coordinate INTEGER general\n3 3 3\n2 1 1\n3 2 2\n1 3 0\n"), "1-2:0.5 2-3");
  EXPECT_EQ(read_text(banner + "array real symmetric\n3 3\n9\n1\n0\n9\n2\n9\n"), "1-2:0.5 2-3");
  EXPECT_EQ(read_text(banner + "array real skew-symmetric\n3 3\n1\n0\n2\n"), "1-2:0.5 2-3");
  EXPECT_EQ(read_text(banner + "array real general\n2 2\n0\n0\n1\n0\n"), "1-2");
  EXPECT_THAT(read_text(banner + "coordinate real general\n3 3 2\n2 1 1\n"), refused("promises 2"));
  EXPECT_THAT(read_text(banner + "coordinate real general\n3 4 1\n2 1 1\n"), refused("not square"));
  EXPECT_THAT(read_text(banner + "coordinate real general\n3 3 1\n4 1 1\n"), refused("line 3"));
  EXPECT_THAT(read_text(banner + "coordinate complex general\n3 3 1\n2 1 1 1\n"), refused("line 1", "real"));
  EXPECT_THAT(read_text(banner + "coordinate real general\n1000000000000 1000000000000 1\n"),
              refused("limit"));
}

TEST(Formats, Multinet) {
  EXPECT_EQ(read_text("-- note\n#VERSION\n3.0\n#EDGE ATTRIBUTES\nx,since,NUMERIC\nweight,NUMERIC\n#EDGES\n"
                      "p,q,x,1999,1\nq,r,x,2001,2\np,r,y,3\n"),
            "p-q:0.5@x p-r@y q-r@x");
  const ReadReport report =
      report_of("#TYPE\nmultilayer\n#LAYERS\nx,x,DIRECTED\n#ACTORS\nz\n#EDGES\np,x,q,x\np,x,q,y\n");
  EXPECT_THAT(report.summary(),
              HasSubstr("directed edges read as undirected); dropped 1 link between layers"));
  EXPECT_EQ(report.isolated_nodes, 1);
  EXPECT_THAT(read_text("#TYPE multiplex\n#EDGES\np,q\n"), refused("line 3", "actor,actor,layer"));
}

TEST(Formats, Gml) {
  EXPECT_EQ(
      read_text(
          "# note\nCreator \"a [b\"\ngraph[directed 1 edge[source 1 target 2 value 2 graphics[weight 9]]\n"
          "node [ id 1 label \"IL-1&#946; &amp; co\" graphics [ id 7 ] ] node [ id 2 name \"q\" label \"x\" "
          "]\n"
          "comment \"two\nlines\" edge [ source 2 target 3 value 1.0 ] ]"),
      "3-q:0.5 IL-1β & co-q");
  EXPECT_THAT(read_text("graph [\nedge [ source 1 target 2 ]\nedge [ source"), refused("line 3", "ends"));
  EXPECT_THAT(read_text("graph [\nedge [ source 1 ] ]"), refused("line 2", "empty"));
  std::string deep = "graph [";
  for (int i = 0; i < 100'000; ++i) deep += " a [";
  EXPECT_THAT(read_text(deep), refused("limit of 256"));
}

TEST(Formats, GraphmlAndItsRelatives) {
  const std::string graphml = R"(<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
    <key id="d0" for="node" attr.name="name"/><key id="d2" for="edge" attr.name="kind"/>
    <key id="d1" for="edge" attr.name="weight"><default>4</default></key>
    <graph edgedefault="directed"><edge source="n1" target="n0::n2"/>
      <node id="n0"><data key="d0">p &amp; co</data><graph><node id="n0::n2"><data key="d0">r</data></node></graph></node>
      <node id="n1"><data key="d0"><![CDATA[<q>]]></data></node>
      <edge source="n0" target="n1"><data key="d1"> 1 </data><data key="d2">strong</data></edge>
    </graph></graphml>)";
  EXPECT_EQ(read_text(graphml), "<q>-p & co:0.25 <q>-r");
  EXPECT_EQ(read_text(graphml, where({{"kind", "strong"}})), "<q>-p & co");
  EXPECT_TRUE(report_of(graphml).files[0].directed);
  EXPECT_THAT(read_text(graphml.substr(0, graphml.size() - 20)), refused("line 8", "cut short"));
  EXPECT_EQ(read_text(R"(<graphml><graph><node id="TP53"><data key="label">tumour protein</data></node>
                         <edge source="TP53" target="MDM2"/></graph></graphml>)"),
            "MDM2-TP53");
  EXPECT_EQ(read_text(R"(<graph><node id="1" label="p"/><node id="2" label="q"/><edge source="1" target="2">
                         <att name="interaction" value="pp"/></edge></graph>)"),
            "p-q");
  EXPECT_EQ(
      read_text(
          R"(<gexf><graph><nodes><node id="0" label="p"/><node id="1" label="q"/><node id="2" label="r"/>
                         </nodes><edges><edge source="0" target="1"/><edge source="1" target="2" weight="2"/></edges></graph></gexf>)"),
      "p-q:0.5 q-r");
  EXPECT_THAT(read_text("<graphml><graph><hyperedge/></graph></graphml>"), refused("hyperedge"));
  std::string deep = "<graphml>";
  for (int i = 0; i < 100'000; ++i) deep += "<a>";
  EXPECT_THAT(read_text(deep), refused("limit of 256"));
}

TEST(Formats, BiogridByOrganismAndExperiment) {
  const char* text =
      "#BioGRID Interaction ID\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental "
      "System\t"
      "Experimental System Type\tOrganism ID Interactor A\tOrganism ID Interactor B\tScore\tQualifications\n"
      "1\tp\tq\tTwo-hybrid\tphysical\t9606\t9606\t-\t\"open quote\n"
      "2\tq\tr\tNegative Genetic\tgenetic\t9606\t9606\t-0.2\t-\n"
      "3\tq\tv\tPCA\tphysical\t9606\t11676\t-\t-\n"
      "4\tq\t-\tPCA\tphysical\t9606\t9606\t-\t-\n";
  EXPECT_EQ(read_text(text), "p-q@physical q-r@genetic q-v@physical");
  EXPECT_EQ(read_text(text, where({{"organism", "9606"}})), "p-q@physical q-r@genetic");
  EXPECT_EQ(read_text(text, where({{"experimental_system", "two-hybrid"}, {"Experimental System", "PCA"}})),
            "p-q q-v");
  EXPECT_EQ(read_text(text, where({{"Experimental System Type", "physical"}, {"7", "9606"}})), "p-q");
  EXPECT_THAT(read_text(text, where({{"organism", "10090"}})), refused("no row passes --where"));
  EXPECT_THAT(read_text(text, where({{"colour", "red"}})), refused("colour", "Qualifications"));
}

TEST(Formats, MitabWithoutAHeader) {
  const auto row = [](const char* a, const char* b, const char* taxon, const char* score) {
    return fmt::format("{0}\t{1}\t-\t-\t-\t-\t-\t-\t-\ttaxid:9606(human)\ttaxid:{2}\t-\t-\t-\t{3}\n", a, b,
                       taxon, score);
  };
  const std::string text =
      row("uniprotkb:P1|intact:EBI-1", "chebi:\"CHEBI:7\"", "-2", "author:9|intact-miscore:0.4") +
      row("uniprotkb:P1", "biogrid:12", "9606(human)", "intact-miscore:0.8") +
      row("uniprotkb:P1", "-", "-2", "-");
  EXPECT_EQ(read_text(text), "CHEBI:7-P1 P1-biogrid:12");
  EXPECT_EQ(read_text(text, where({{"organism", "9606"}})), "P1-biogrid:12");
  ReadOptions scored;
  scored.columns = {{"", "weight=confidence"}};
  EXPECT_EQ(read_text(text, scored), "CHEBI:7-P1:0.5 P1-biogrid:12");
}

TEST(Formats, MuxvizTakesItsNamesFromTheFilesBeside) {
  const Workspace workspace;
  workspace.write("net_nodes.txt", "nodeID nodeLabel nodeX\n1 p 0.5\n2 q 0.1\n3 r 0.2\n");
  workspace.write("net_layers.txt", "layerID layerLabel\n1 first one\n2 second\n");
  const std::string path = workspace.write("net_multiplex.edges", "1 1 2 1\n2 2 3 1\n");
  EXPECT_EQ(edges_of(read_network({path}).network), "p-q@first one q-r@second");
  EXPECT_EQ(workspace.shell("stratawalk convert net_multiplex.edges -o net_nodes.txt").exit_code, 2);
}

}  // namespace
}  // namespace stratawalk::test
