# What a heading says about its column.

# A test of names against whole words, which may be followed by "id", "name" and the like.
name_test <- function(...) {
  ending <- "s?([ ._-]?(ids?|names?|no[.]?|nr|num|number|code|label|type|#))?$"
  pattern <- paste0("(?i)^(", paste(c(...), collapse = "|"), ")", ending)
  function(names) has_pattern(names, pattern)
}

names_sample <- name_test("sample", "specimen", "array", "barcode", "geo_accession")
names_subject <- name_test("patient|subject|donor|participant|individual|mouse|animal")
names_batch <- name_test("batch|plate|run|site|cent(er|re)|cohort|study|lab|chip")
names_class <- name_test(
  "class", "group", "label", "diagnosis", "condition", "status", "outcome", "response",
  "phenotype", "treatment", "disease", "tissue", "(sub)?type", "stage", "grade", "genotype"
)
names_quality <- name_test("qc[ ._-]?(deviation|warning|flag|score|status|pass).*")
names_feature <- name_test(
  "gene", "(gene|hugo|hgnc)?[ ._-]?symbol", "probe([ ._-]?set)?", "feature", "protein", "peptide",
  "transcript", "metabolite", "compound", "lipid", "analyte", "marker", "mirna", "otu", "id_ref",
  "(ensembl|entrez|ncbi)([ ._-]?gene)?", "uniprot"
)

# Samples are mostly numbered or lettered, and annotation mostly is not.
names_word <- function(names) {
  has_pattern(names, "^\\D{2,}$")
}

names_identifier <- function(names) {
  words <- "index|row|rn|nr|number|code|mrn|sr?[ ._]+no[.]?|#|unnamed: 0|[.]{3}1|(.*[ ._-])?id"
  pattern <- sprintf("^(?i:%s)?$|[a-z](ID|Id)$", words)
  has_pattern(names, pattern) | names_sample(names) | names_subject(names)
}

names_annotation <- function(names) {
  names_identifier(names) | names_class(names) | names_batch(names) |
    name_test("replicate", "pair", "visit", "time[ ._]?point")(names)
}

# These may be wanted as predictors, so they are pointed out and left in.
clinical_names <- local({
  words <- c("age", "sex", "gender", "male", "female", "bmi", "weight", "height", "year")
  c(words, toupper(words), paste0(toupper(substring(words, 1, 1)), substring(words, 2)))
})

# Headings that no sample would have. "Start", "End" and "RT" might name samples, so they count
# only beside a chromosome or a mass.
names_feature_annotation <- function(names) {
  place <- name_test("chr(om(osome)?)?", "seqname", "strand")(names)
  mass <- name_test("(row )?m[/._]?z", "mass", "mzmed")(names)
  place | mass | name_test(
    "(gene|effective|protein)?[ ._-]?(length|biotype|type)", "(row )?retention[ ._-]?time", "total",
    "(base)?mean", "average", "aveexpr", "log2?[ ._-]?(fc|fold[ ._-]?change)", "lfcse",
    "(adj[ ._-]?)?[pq][ ._-]?val(ue)?", "padj", "fdr",
    if (any(place)) "start|end|stop|width", if (any(mass)) "rt(m(in|ax|ed))?|mzm(in|ax)"
  )(names)
}

# Headings of a column that says whose sample a row is.
names_id <- function(titles) {
  who <- "(patient|subject|donor|participant|individual|person|volunteer|mouse|animal|rat|sample)"
  id <- "(id|identifier|name|no[.]?|nr|num|number|code|barcode|#)"
  pattern <- paste0(
    "(?i)^((.*_)?", who, "s?_?", id, "|", who, "s?|(case|pt|pat|subj|specimen)_?", id,
    "|p?t?id|usubjid|mrn)(_?:?ch1)?$"
  )
  has_pattern(titles, gsub("_", "[ ._-]", pattern, fixed = TRUE))
}
