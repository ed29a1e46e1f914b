# Settings shared by train, label and evaluate: the corpus and its reader.
corpus: [] # files or directories, in addition to or instead of `data`
scheduler: null # a Dask scheduler's address

reader:
  format: auto
  parser: null # a spaCy model, for raw text and XML; null selects an installed one by language
  syntax: gold # or predicted, in CoNLL-2009
  trees: null # the CoNLL-U that PropBank skeletons or SemEval records refer to
  skip_bad: false # skip and count malformed sentences
  text_column: null # a table's text column: a name, or a number if it has no header
  id_column: null # a table's id column

hydra:
  callbacks:
    summary: { _target_: recon_srl.cli.multirun.MultirunSummary }
  hydra_logging:
    handlers: # standard output can be JSON
      console: &stderr { class: logging.StreamHandler, stream: "ext://sys.stderr" }
  job_logging:
    handlers:
      console: *stderr
    root: { level: WARNING }
    loggers:
      recon_srl: { level: INFO }
