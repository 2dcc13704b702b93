"""Gene lists, sets and maps as people and their programs save them, and the questions that remain."""

import io
import pickle
import random
import re
import subprocess

import pandas as pd
import pytest
import stratawalk
from stratawalk import InputError

GENES = [
    "TP53",
    "MDM2",
    "ATM",
    "CHEK2",
    "BRCA1",
    "BARD1",
    "RAD51",
    "H2AX",
    "SEPTIN7",
    "ERBB2",
    "HERC2",
    "SET",
]
LIST = GENES[:5]
SETS = {"repair": GENES[:4], "growth": GENES[4:7]}


@pytest.fixture(scope="module")
def ring():
    return stratawalk.from_pandas(pd.DataFrame({"from": GENES, "to": GENES[1:] + GENES[:1]}))


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def to_file(text, name="table.txt"):
        (tmp_path / name).write_text(text)
        return name

    return to_file


def shell(words):
    return subprocess.run(["stratawalk", *words.split()], capture_output=True, text=True)


def rows(template, genes=LIST):
    return "".join(template.format(gene=gene, n=at + 1, odd=at % 2) + "\n" for at, gene in enumerate(genes))


def long_rows(template):
    pairs = [(name, gene) for name, genes in SETS.items() for gene in genes]
    return "".join(
        template.format(set=name, gene=gene, n=at + 1) + "\n" for at, (name, gene) in enumerate(pairs)
    )


def set_rows(template, separator):
    return "".join(
        template.format(set=name, genes=separator.join(genes)) + "\n" for name, genes in SETS.items()
    )


LISTS = [
    rows("{gene}"),
    "Genes that went up\n\n" + rows("{gene}"),
    "Table S2: hits,,\n,,\nSymbol,Score,Note\n" + rows("{gene},0.{n},seen twice"),
    ",0\n" + rows("{n},{gene}"),
    '"x"\n' + rows('"{n}" "{gene}"'),
    '"x"\n' + rows('"{gene}" 0.{n}'),
    '"baseMean"\t"log2FoldChange"\t"lfcSE"\t"stat"\t"pvalue"\t"padj"\n'
    + rows('"{gene}"\t1{n}\t-1.{n}\t0.2\t3.1\t0.001\t0.01'),
    ";logFC;logCPM;PValue;FDR\n" + rows("{gene};1,{n};4,5;0,001;0,01"),
    "logFC AveExpr t P.Value adj.P.Val B\n" + rows("{gene} 1.{n} 4.5 3.3 0.001 0.01 2.2"),
    ",p_val,avg_log2FC,pct.1,pct.2,p_val_adj\n" + rows("{gene},0,1.{n},0.9,0.1,0"),
    ",baseMean,log2FoldChange,padj,symbol,gene_biotype\n"
    + rows("ENSG0000000000{n},9.5,1.{n},0.01,{gene},coding{odd}"),
    "ensembl,hgnc,chr,direction,logFC\n" + rows("ENSG0000000000{n},{gene},{odd},up{odd},1.{n}"),
    "# ranked by signal\n" + rows("{gene}\t-{n}.5"),
    "Rank\tHit\tDescription\n" + rows("{n}\t{gene}\tsome protein {n}"),
    "Protein IDs\tGene names\tIntensity\n" + rows("P0000{n};Q0000{n}\t{gene}\t{n}00"),
    "gene\n" + rows("{gene}") + "NA\n",
    rows("{gene}\tthe protein number {n}"),
    rows("ENSG0000000000{n}\t{gene}"),
    rows("{gene}\t{n}0\t{n}4\t{n}9"),
    ", ".join(LIST),
    "id\tnum\tneg|score\tneg|rank\n" + rows("{gene}\t4\t0.{n}\t{n}"),
    "test_id\tgene\tsample_1\tvalue_1\tvalue_2\n" + rows("XLOC_{n}\t{gene}\tq{odd}\t1.{n}\t2.5"),
    str(LIST).replace("'", '"'),
]


@pytest.mark.parametrize("text", LISTS)
def test_a_table_of_genes_is_one_list(ring, write, text):
    path = write(text)
    assert sorted(ring.local(path, cut="top:1").to_pandas().query("is_seed")["node"]) == sorted(LIST)
    for background in (ring, GENES):
        table = stratawalk.enrich(path, SETS, background, max_q=1).to_pandas()
        assert table[["set", "overlap", "community_size"]].values.tolist() == [
            ["repair", 4, 5],
            ["growth", 1, 5],
        ]


SET_FILES = [
    long_rows("{gene}\t{set}"),
    long_rows("{set},{gene}"),
    "Modules of the screen\n\nGene;Module;kME\n" + long_rows("{gene};{set};0,{n}"),
    '"gs_name" "entrez_gene" "gene_symbol"\n' + long_rows('"{n}" "{set}" 70{n} "{gene}"'),
    ",p_val,avg_log2FC,pct.1,pct.2,p_val_adj,cluster,gene\n"
    + long_rows("{gene}.1,0,1.5,0.9,0.1,0,{set},{gene}"),
    '"","x"\n' + long_rows('"{gene}","{set}"'),
    "Hit\tKind\n" + long_rows("{gene}\t{set}"),
    long_rows("{set}\t{gene}\t0.{n}"),
    "geneId\tgeneSymbol\tdiseaseName\tscore\n" + long_rows("70{n}\t{gene}\t{set}\t0.{n}"),
    long_rows("{gene}\tR-HSA-1{n}\thttps://example.org\t{set}\tTAS\tHomo sapiens"),
    "!gaf-version: 2.1\n!note\n"
    + long_rows("DB\tP{n}\t{gene}\t\t{set}\tREF\tIDA\t\tP")
    + "DB\tP9\tSET\tNOT\trepair\tREF\tIDA\t\tP\n",
    set_rows("{set}\t{genes}", "\t"),
    set_rows("{set},what it does,{genes}", ","),
    set_rows("{set}\t{genes}", ","),
    set_rows("{set} {genes}", " "),
    "Pathway,Genes\n" + set_rows('{set},"{genes}"', ", "),
    ",name,members\n" + set_rows("0,{set},\"['{genes}']\"", "', '"),
    "term\tgenes\n" + set_rows('{set}\tc("{genes}")', '", "'),
    "ID\tDescription\tGeneRatio\tpvalue\tgeneID\tCount\n"
    + set_rows("GO:1\t{set}\t3/9\t0.01\t{genes}\t3", "/"),
    "HuMAP2_ID,Confidence,Uniprot_ACCs,genenames\n" + set_rows("{set},1,P1 P2,{genes}", " "),
    "complex_id\tcomplex_name\tsubunits_uniprot_id\tsubunits_gene_name\n"
    + set_rows("1\t{set}\tP1;P2\t{genes}", ";"),
    "pathway\texternal_id\tsource\thgnc_symbol_ids\n" + set_rows("{set}\tpath:1\tKEGG\t{genes}", ","),
    "MCODE App Results\n\nCluster\tScore (Density*#Nodes)\tNodes\tEdges\tNode IDs\n"
    + set_rows("{set}\t3.5\t4\t6\t{genes}", ", "),
    "Term\tOverlap\tP-value\tGenes\n" + set_rows("{set}\t3/9\t0.01\t{genes}", ";"),
    "ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\n" + long_rows("70{n}\t{gene}\tHP:1\t{set}"),
    "group,names,scores,logfoldchanges\n" + long_rows("{set},{gene},9.{n},1.5"),
    "gene,repair,growth\n" + rows("{gene},1,0", GENES[:4]) + rows("{gene},0,1", GENES[4:7]),
    "repair,growth\nTP53,BRCA1\nMDM2,BARD1\nATM,RAD51\nCHEK2,\n",
    "repair\tgrowth\nna\tna\nTP53\tBRCA1\nMDM2\tBARD1\nATM\tRAD51\nCHEK2\n",
    '"","repair","growth"\n"1","TP53","BRCA1"\n"2","MDM2","BARD1"\n"3","ATM","RAD51"\n"4","CHEK2",NA\n',
]


@pytest.mark.parametrize("text", SET_FILES)
def test_every_layout_gives_the_same_sets(ring, write, text):
    assert stratawalk.read_sets(write(text), ring) == SETS
    table = stratawalk.enrich(LIST, write(text), GENES, max_q=1).to_pandas()
    assert table[["set", "set_size"]].values.tolist() == [["repair", 4], ["growth", 3]]


@pytest.mark.parametrize("heading", ["modularity_class", "kmeans"])
def test_numbered_clusters_are_no_counts(ring, write, heading):
    text = f"name,degree,{heading}\n" + rows("{gene},3,{odd}", GENES[:6])
    try:
        readings = [stratawalk.read_sets(write(text), ring)]
    except InputError as asked:
        readings = [stratawalk.read_sets("table.txt", ring, columns=flag) for flag in offered(str(asked))]
    assert {"0": GENES[0:6:2], "1": GENES[1:6:2]} in readings


@pytest.mark.parametrize(
    "text",
    [
        rows("P0000{n}\tUniProtKB-ID\t{gene}_HUMAN\nP0000{n}\tGene_Name\t{gene}", GENES[:2]),
        "Entry\tEntry Name\tGene Names\n" + rows("P0000{n}\tX{n}_HUMAN\t{gene} OLD{n}", GENES[:2]),
    ],
)
def test_uniprot_maps_accessions_to_symbols(write, text):
    network = stratawalk.read(write("P00001 P00002\n", "net.txt"), map=write(text))
    assert sorted(network.nodes) == sorted(GENES[:2])


def test_a_gene_may_list_its_sets(write):
    text = "gene\tpathways\nTP53\trepair;growth\nATM\trepair\nSET\tgrowth\n"
    assert stratawalk.read_sets(write(text)) == {"repair": ["TP53", "ATM"], "growth": ["TP53", "SET"]}


def test_tables_in_memory_are_read_as_files(ring):
    long = pd.read_csv(io.StringIO("gene,module\n" + long_rows("{gene},{set}")))
    assert stratawalk.read_sets(long) == stratawalk.read_sets(long.set_index("gene"), ring) == SETS
    assert ring.scan(long[::-1], walkers=8).names == ["growth", "repair"]
    results = pd.DataFrame({"log2FoldChange": 1.5, "padj": [0.01] * 4 + [0.9]}, index=LIST)
    with pytest.warns(UserWarning, match='in 1 "padj" is above'):
        assert stratawalk.enrich(results, SETS, ring, max_q=1).to_pandas()["community_size"][0] == 5


def offered(message):
    return re.findall(r"^ +(?:--)?columns (\S+)", message, re.M)


def test_one_of_the_flags_for_sets_is_right(ring, write):
    table = pd.read_csv(io.StringIO(long_rows("{gene},{set}")), names=["hit", "screen"])
    for text in (
        table.assign(partner=GENES[5:]).to_csv(index=False),
        table.assign(plate=list("xyxyxyx")).to_csv(index=False),
        "up\tdown\nTP53\tBRCA1\nMDM2\tBARD1\nATM\tRAD51\nCHEK2\tRAD51\n",
    ):
        with pytest.raises(InputError, match="The table starts") as asked:
            stratawalk.read_sets(write(text), ring)
        readings = [
            stratawalk.read_sets("table.txt", ring, columns=flag) for flag in offered(str(asked.value))
        ]
        assert list(SETS.values()) in [list(sets.values()) for sets in readings], text


def test_one_of_the_flags_for_a_map_is_right(write):
    write("1 2\n2 3\n", "net.txt")
    done = shell(f"convert net.txt --map {write('x 1 A' + chr(10) + 'y 2 B' + chr(10) + 'z 3 C')}")
    answers = [
        shell(f"convert net.txt --map table.txt --columns {flag}").stdout for flag in offered(done.stderr)
    ]
    assert done.returncode == 2 and "source\ttarget\nA\tB\nB\tC\n" in answers


def test_one_of_the_flags_for_a_matrix_is_right(write):
    draw = random.Random(1)
    base = [draw.random() for _ in range(14)]
    values = [[round(value + draw.random() / 9, 3) for value in base] for _ in GENES]
    table = pd.DataFrame(values, GENES).add_prefix("s")
    clean = shell(f"coexpress {write(table.to_csv())}").stdout
    table.insert(3, "spots", range(1, 13))
    done = shell(f"coexpress {write(table.to_csv())}")
    assert done.returncode == 2 and '"spots" are unlike' in done.stderr
    assert clean in [shell(f"coexpress table.txt --columns {flag}").stdout for flag in offered(done.stderr)]
    described = table.drop(columns="spots").assign(padj=0.5, logFC=-1.5, Entrez=7157, mean=0.25)
    assert shell(f"coexpress {write(described.to_csv())}").stdout == clean != ""


def random_edge_table(draw):
    """A table with columns that are no part of the network, and what `convert` should make of it."""
    pairs = sorted({tuple(sorted(draw.sample(GENES, 2))) for _ in range(40)})
    draw.shuffle(pairs)
    ends = draw.choice(
        [("source", "target"), ("Gene.A", "Gene.B"), ("TF", "Target"), ("left", "right"), ("Gene", "Partner")]
    )
    table = pd.DataFrame(pairs, columns=list(ends))
    clean = table.set_axis(["source", "target"], axis=1)
    if draw.random() < 0.5:
        table["score"] = clean["weight"] = [draw.randint(1, 99) / 100 + 0.001 for _ in pairs]
    if draw.random() < 0.3:
        table["tissue"] = clean["layer"] = [("lung", "liver")[at % 2] for at in range(len(pairs))]
    noise = {
        "pmid": [draw.randint(10**7, 3 * 10**7) for _ in pairs],
        "year": [draw.randint(1999, 2024) for _ in pairs],
        "first_id": [7000 + GENES.index(pair[0]) for pair in pairs],
        "comment": [f"seen in screen {at}" for at in range(len(pairs))],
    }
    header = draw.random() < 0.6
    if header:
        noise |= {"is_direct": [at % 2 for at in range(len(pairs))], "padj": [draw.random() for _ in pairs]}
    for name in draw.sample(sorted(noise), draw.randint(0, 3)):
        table.insert(draw.randint(1 if name == "first_id" else 2, len(table.columns)), name, noise[name])
    return table, header, clean


def test_an_edge_table_is_read_rightly_or_one_of_its_flags_is(write):
    draw, asked = random.Random(7), 0
    for _ in range(300):
        table, header, clean = random_edge_table(draw)
        expected = stratawalk.read(write(clean.to_csv(index=False))).to_pandas()
        text = table.to_csv(sep=draw.choice(",;\t"), header=header, index=header and draw.random() < 0.3)
        try:
            readings = [stratawalk.read(write(text))]
        except InputError as error:
            asked += 1
            readings = [stratawalk.read("table.txt", columns=flag) for flag in offered(str(error))]
        assert any(network.to_pandas().equals(expected) for network in readings), text
    assert asked < 15


@pytest.mark.parametrize("cell", ["0|1", "TRUE|FALSE", "3|17|40"])
def test_a_flag_or_a_number_under_an_unknown_heading_is_asked_about(write, cell):
    values = cell.split("|")
    text = "gene1,gene2,curated\n" + "".join(
        f"{GENES[at]},{GENES[at + 1]},{values[at % len(values)]}\n" for at in range(9)
    )
    with pytest.raises(InputError) as asked:
        stratawalk.read(write(text))
    assert "source,target" in offered(str(asked.value))


GENE_INFO = (
    "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n"
    "9606\t3014\tH2AX\t-\tH2AFX|SHARED\tMIM:601772|Ensembl:ENSG00000188486\n"
    "9606\t989\tSEPTIN7\t-\tSEPT7|SHARED|ATM\t-\n9606\t472\tATM\t-\t-\t-\n9606\t2064\tERBB2\t-\tHER2\t-\n"
)
HGNC = (
    "HGNC ID\tApproved symbol\tPrevious symbols\tAlias symbols\tNCBI Gene ID\tEnsembl gene ID\n"
    "HGNC:1\tH2AX\tH2AFX\tSHARED, H2A.X\t3014\tENSG00000188486\nHGNC:2\tSEPTIN7\tSEPT7, ATM\tSHARED\t989\t\n"
    "HGNC:3\tATM\t\t\t472\t\nHGNC:4\tERBB2\t\tHER2\t2064\t\n"
)


@pytest.mark.parametrize("table", [GENE_INFO, HGNC])
def test_a_map_gives_each_gene_one_name_throughout_a_run(write, table):
    write(table, "map.txt")
    write("H2AFX SEPT7\nSEPTIN7 ATM\n3014 ATM\nERBB2 SHARED\nERBB2 ATM\n", "net.txt")
    network = stratawalk.read("net.txt", map="map.txt")
    assert network.nodes.tolist() == ["ATM", "ERBB2", "H2AX", "SEPTIN7", "SHARED"]
    assert "1 with several targets" in network.info
    for one in (network, pickle.loads(pickle.dumps(network))):
        assert one.scan(["her2", "ENSG00000188486.4", "H2AFX", "atm"], walkers=8).names == [
            "ERBB2",
            "H2AX",
            "ATM",
        ]
    assert (
        shell("local net.txt --map map.txt --seed HER2").stdout
        == shell("local net.txt --map map.txt --seed ERBB2").stdout
        != ""
    )

    write("old\tna\tH2AFX\tSEPT7\tATM\n", "known.gmt")
    write("3014\n989\n472\n", "genes.txt")
    write("H2AFX\nH2AX\nSEPT7\nATM\nHER2\n", "all.txt")
    tested = shell("enrich genes.txt --sets known.gmt --background all.txt --map map.txt --max-q 1").stdout
    assert "genes\told\t3\t3\t3\t4\t" in tested
    found = network.complexes(
        known={"old": ["H2AFX", "SEPT7", "ATM"]}, candidates="known.gmt", top=5
    ).to_pandas()
    assert set(found[found["nearest_known"] == "old"]["node"]) >= {"H2AX", "SEPTIN7", "ATM"}


def test_identifiers_match_without_their_version_or_a_decimal_point(write):
    network = stratawalk.read(write("ENSG00000141510 7157\n7157 4193\n", "net.txt"))
    table = write("id,fold\nENSG00000141510.18,1.5\n4193.0,2.5\n")
    assert network.scan(table, walkers=8).names == ["ENSG00000141510", "4193"]


def test_seeds_are_matched_whatever_their_case_but_never_guessed(ring):
    assert ring.local("tp53").name == "TP53"
    with pytest.raises(InputError, match="alias.*map.*HERC2"):
        ring.local("HER2")
    with pytest.warns(UserWarning, match="left out, as not in the network: HER2"):
        assert ring.local(["Tp53", "HER2", None]).name == "TP53"
    twins = stratawalk.from_pandas(pd.DataFrame({"from": ["Actb"], "to": ["ACTB"]}))
    with pytest.raises(InputError, match="ACTB or Actb"):
        twins.local("actb")


@pytest.mark.parametrize("lost", ["NA", "-", "#N/A", "1-Mar", "Sep-07", "2020-03-01"])
def test_a_lost_name_among_symbols_is_refused(write, lost):
    text = rows("{gene}\tHERC2", GENES[:8]) + rows("{gene}\t" + lost, GENES[:8])
    with pytest.raises(InputError, match="joined to 8 genes.*lost_names drop"):
        stratawalk.read(write(text))
    assert [stratawalk.read("table.txt", lost_names=use).edge_count for use in ("drop", "keep")] == [8, 16]


def test_info_explains_any_kind_of_file(write):
    write(rows("{gene}\tSET"), "one.tsv")
    write(rows("{gene}\tERBB2", GENES[3:7]), "two.tsv")
    assert re.search(r"1  one +4 +6 +2\n 2  two +3 +2 +5", shell("info one.tsv two.tsv").stdout)
    for text, said in {
        LISTS[0]: "5 names (a list)",
        LISTS[7]: "5 names (edgeR's results",
        SET_FILES[2]: '2 sets (semicolon-separated table, 1 title row skipped from "Modules of the screen"',
        GENE_INFO: "a map of 10 names to 4 (NCBI gene_info",
        "gene,a1,a2,a3,a4,a5,a6\n" + rows("{gene},1,2,3,4,5,{n}"): "matrix of 5 genes in rows, 6 samples",
    }.items():
        assert said in shell(f"info {write(text)}").stdout
    assert "2 sets" in shell(f"info --as sets {write(SET_FILES[0])}").stdout
