# 40 seed words for English, chosen on the development files. Use: recon-srl train CORPUS --seeds THIS_FILE
roles:
  time: [never, still, already, again, often, when, while]
  adverbial: [if, just, really, only, even, probably, actually, so, although, definitely, unless, though,
              maybe, hopefully, case]
  place: [here, there, where, at, in, on]
  discourse: [also, however]
  recipient: [to]
  predicative: [like, into, from]
  object: [about, of]
  purpose: [for]
  cause: [because, why]
  manner: [how]
