# This model's corrections, one YAML document per round. To apply them to a retrained model:
#   recon-srl correct MODEL THIS_FILE --out MODEL --overwrite
skip_unresolved: true  # a reference that the model lacks is a warning, not an error
---
split:
  Buying: [buy]
  Selling: [sell]
  Fixing: [fix]
---
frames:
  Buying: [Buying, Selling]
distinct:
- [Buying, Fixing]
slots:
  Buying:
    Buyer: [subject of buy]
    Seller: [subject of sell]
---
divide:
  Crossing:
    examples: ['Do not [walk] across the ice.']
    keep: ['Can you [walk] to the station from here?']
role_names:
  Agent: [subject]
