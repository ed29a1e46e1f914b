# This model's corrections, one YAML document per round. To apply them to a retrained model:
#   recon-srl correct MODEL THIS_FILE --out MODEL --overwrite
skip_unresolved: true  # a reference that the model lacks is a warning, not an error
---
frames:
  Buying: [buy]
---
slots:
  Buying:
    Buyer: [subject]
