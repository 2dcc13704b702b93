#include "host/io/text/dialects.hpp"

#include "host/io/text/column_names.hpp"

namespace stratawalk::reading {

std::span<const Dialect> dialects() {
  using enum TableKind;
  using enum Dialect::Sign;
  using enum Dialect::Cells;
  using namespace std::string_literals;
  // clang-format off
  static const Dialect kAll[] = {
      {"STRING", network, headings, "protein1|node1,protein2|node2,combinedscore", "weight=combinedscore,layer="s + kLayerHeadings},
      {"BioGRID", network, headings, "experimentalsystemtype", "layer=experimentalsystemtype", curated},
      {"PSI-MITAB", network, cells, "*:*|-,*:*|-,*,*,*,*,*,*,*,*:*|-,*,*,*,*,?*", "source=1,target=2", mitab, "36=true|TRUE|True"},
      {"PSI-MITAB", network, cells, "?*,?*,*,*,*,*,*,*,*,taxid:*,*,*,*,*,?*", "source=1,target=2", mitab, "36=true|TRUE|True"},
      {"PSI-MITAB", network, headings, "idsinteractora,idsinteractorb,taxidinteractora", "source=idsinteractora,target=idsinteractorb", mitab, "negative=true|TRUE|True"},
      {"SAINT", network, headings, "bait,prey,preygene,saintscore", "source=bait,target=preygene,weight=saintscore"},
      {"HIPPIE", network, cells, "*_*|,[0-9]*,*_*|,[0-9]*,[01]*,*:*|", "source=1,target=3,weight=5", curated},
      {"HuRI", network, headings, "ensemblgeneida,ensemblgeneidb,inscreen1"},
      {"BioPlex", network, headings, "symbola,symbolb,pint|pinteraction", "weight=pint|pinteraction", curated},
      {"FunCoup", network, headings, "0pfc,2gene1,3gene2", "source=2gene1,target=3gene2,weight=0pfc"},
      {"Reactome", network, headings, "interactor1uniprotid,interactor2uniprotid", "source=interactor1uniprotid,target=interactor2uniprotid", prefixed},
      {"Pathway Commons", network, headings, "participanta,interactiontype,participantb", "layer=interactiontype", curated, "interactiontype=*Reference|PARTICIPANT_TYPE|PhysicalEntity"},
      {"OmniPath", network, headings, "source,target,isstimulation,isinhibition", "layer=type|layer,weight=weight"},
      {"OmniPath", network, headings, "enzyme,substrate,residuetype"},
      {"DoRothEA", network, headings, "tf|source,confidence,target,mor"},
      {"TRRUST", network, cells, "?*,?*,Activation|Repression|Unknown,[0-9][0-9][0-9][0-9][0-9]*", "source=1,target=2,layer=3"},
      {"WGCNA's edges", network, headings, "fromnode,tonode,weight,fromaltname", "source=fromnode,target=tonode,weight=weight"},
      {"WGCNA's edges for VisANT", network, cells, "?*,?*,[01],M[0-9][0-9][0-9][0-9],?*", "source=1,target=2,weight=5"},
      {"Cytoscape edge table", network, headings, "sharedname,sharedinteraction", "source=sharedname,target=sharedname,layer=sharedinteraction,weight="s + kWeightHeadings, edge_names},
      {"KONECT", network, first_line, "% sym *|% asym *", "source=1,target=2,weight=3"},
      {"KONECT", network, first_line, "% bip *", "source=1,target=2,weight=3", two_sides},

      {"communities of seeds", sets, headings, "seed,node", "set=seed,gene=node,level=level", own},
      {"hidden communities", sets, headings, "community,node,stratum", "set=community,gene=node", own},
      {"complexes", sets, headings, "complex,node,rank", "set=complex,gene=node", own},
      {"GMT", sets, extension, ".gmt", "set=1,genes=3"},
      {"GMT", sets, cells, "?*,http*://*|na,?*", "set=1,genes=3"},
      {"GMX", sets, extension, ".gmx", "sets=1"},
      {"GAF", sets, first_line, "!gaf-version*", "set=5,gene=3|2", curated, "4=NOT*"},
      {"GAF", sets, cells, "?*,?*,*,*,GO:*,*,*,*,[PFC]", "set=5,gene=3|2", curated, "4=NOT*"},
      {"NCBI gene2go", sets, headings, "taxid,geneid,goid", "set=goid,gene=geneid", curated, "qualifier=NOT*"},
      {"CORUM", sets, headings, "complexname,subunits*", "set=complexname,gene=subunitsgenename|subunitsuniprotid*|subunitsentrezid*|subunits", plain, "", ';'},
      {"Complex Portal", sets, headings, "recommendedname,identifiersandstoich*", "set=recommendedname,gene=expandedparticipantlist|identifiersandstoich*", curated, "", '|'},
      {"hu.MAP", sets, headings, "humap*id,genenames", "set=humap*id,gene=genenames|uniprotaccs", plain, "", ' '},
      {"OmniPath's complexes", sets, headings, "components,componentsgenesymbols", "set=name,gene=componentsgenesymbols|components", plain, "", '_'},
      {"Reactome's pathways", sets, cells, "?*,R-[A-Z]*-[0-9]*,http*,?*", "set=4,gene=1", curated},
      {"HPO", sets, headings, "hpoid,genesymbol", "set=hponame|hpoid,gene=genesymbol|ncbigeneid"},
      {"DisGeNET", sets, headings, "genesymbol,diseaseid,diseasename", "set=diseasename,gene=genesymbol|geneid"},
      {"CellMarker", sets, headings, "cellname,marker|cellmarker", "set=cellname"},
      {"msigdbr", sets, headings, "gsname,genesymbol|entrezgene", "set=gsname"},
      {"clusterProfiler's results", sets, headings, "description,generatio,geneid", "set=description,gene=geneid", plain, "", '/'},
      {"Enrichr's results", sets, headings, "term,overlap,genes", "set=term,gene=genes", plain, "", ';'},
      {"ConsensusPathDB", sets, headings, "pathway,externalid,source,*ids", "set=pathway,gene=4", plain, "", ','},
      {"MCODE's clusters", sets, headings, "cluster,score*,nodes,nodeids", "set=cluster,gene=nodeids", plain, "", ','},
      {"HiDeF", sets, cells, "Cluster[0-9]*-[0-9]*,[0-9]*,?*", "set=1,gene=3", plain, "", ' '},
      {"WGCNA's nodes", sets, headings, "nodename,altname,nodeattr*", "set=nodeattr*,gene=nodename|altname"},
      {"DESeq2's results", sets, headings, "basemean,log2foldchange"},
      {"edgeR's results", sets, headings, "logfc,logcpm"},
      {"limma's results", sets, headings, "aveexpr,pvalue"},
      {"Seurat's markers", sets, headings, "pval,pct1,pct2", "set=cluster"},
      {"Scanpy's markers", sets, headings, "names,logfoldchanges", "set=group"},
      {"Cuffdiff's results", sets, headings, "testid,gene,value1,value2"},
      {"MAGeCK's results", sets, headings, "id,negscore,negrank", "gene=id"},
      {"MaxQuant's protein groups", sets, headings, "proteinids,genenames"},
      {"ranked list", sets, extension, ".rnk", "gene=1"},

      {"HGNC", map, headings, "hgncid,symbol|approvedsymbol,prev*symbol*|alias*symbol*|locusgroup", "to=symbol|approvedsymbol"},
      {"NCBI gene_info", map, headings, "geneid,symbol,locustag,synonyms", "to=symbol,from=geneid|locustag|dbxrefs,alias=synonyms|symbolfromnomenclatureauthority", curated},
      {"STRING's aliases", map, headings, "stringproteinid,alias,source", "from=stringproteinid,to=alias", curated},
      {"STRING's proteins", map, headings, "stringproteinid|proteinexternalid,preferredname", "from=1,to=preferredname", curated},
      {"UniProt", map, headings, "entry,genenames*", "to=genenamesprimary|genenames,from=from|entry|entryname|string|geneid,alias=genenamessynonym", curated, "", ' '},
      {"UniProt's idmapping.dat", map, first_line, "*\tUniProtKB-ID\t*", "from=1,to=3", curated, "2=!Gene_Name"},
      {"BioMart", map, headings, "genestableid*"},

      {"GCT", matrix, first_line, "#1.[23]*"},
      {"GEO series matrix", matrix, first_line, "!Series_*"},
      {"featureCounts", matrix, headings, "geneid,chr,start,end,strand,length"},
      {"limma's results", matrix, headings, "aveexpr,pvalue", "skip=t|b|f"},
      {"edgeR's results", matrix, headings, "logfc,logcpm", "skip=f|lr"},
  };
  // clang-format on
  return kAll;
}

}  // namespace stratawalk::reading
