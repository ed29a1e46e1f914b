// Search by name, id, reference, lemma or inflected form.

const NOUN_SUFFIX_PATTERN = /\.n$/;
const [EXACT_MATCH, FORM_MATCH, PREFIX_MATCH, PARTIAL_MATCH] = [0, 1, 2, 3];

/** Return `text` in lower case, without diacritics and with spaces for underscores. */
const normalizeSearchText = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("_", " ")
    .trim();

/** Return an index entry: `item` matches any part of `name`, and the whole of one of `keys` or `forms`. */
const createSearchEntry = (item, name, keys = [], forms = []) => ({
  item,
  name: normalizeSearchText(name),
  keys: keys.map(normalizeSearchText),
  forms: forms.map(normalizeSearchText),
});

/** Return the index entries of each kind of item, commonest first. */
const getSearchIndex = cacheUntilUpdate(() => ({
  verbs: verbs.map((verb) =>
    createSearchEntry(
      verb,
      verb.lemma,
      [verb.lemma.replace(NOUN_SUFFIX_PATTERN, "")],
      verb.senses.flatMap((sense) => sense.forms),
    ),
  ),
  frames: data.frames.map((frame) => createSearchEntry(frame, frame.name, [frame.id])),
  roles: roles.map((role) => createSearchEntry(role, role.name, [role.id], getKeys(countRoleNames(role)))),
  slots: data.frames
    .flatMap((frame) => frame.slots)
    .sort(compareByCountDescending)
    .map((slot) => createSearchEntry(slot, slot.name, [slot.id], getKeys(slot.functions))),
  fillers: [...getFillerIndex().values()]
    .sort(compareByCountDescending)
    .map((filler) => createSearchEntry(filler, filler.lemma)),
}));

/** Return the items of `entries` that match `query`, as one array for each rank from `EXACT_MATCH` on. */
function findMatches(entries, query) {
  const matchesByRank = [[], [], [], []];
  for (const { item, name, keys, forms } of entries) {
    if (name === query || keys.includes(query)) matchesByRank[EXACT_MATCH].push(item);
    else if (forms.includes(query)) matchesByRank[FORM_MATCH].push(item);
    else if (name.includes(query))
      matchesByRank[name.startsWith(query) ? PREFIX_MATCH : PARTIAL_MATCH].push(item);
  }
  return matchesByRank;
}

/** Return the frames of the verb objects `items`. */
const getVerbFrames = (items) => items.flatMap((verb) => verb.senses.map((sense) => sense.frame));

/** Return the frames that have any of `fillers`, by descending count. */
const getFillerFrames = (fillers) =>
  getOccurrenceFrames(fillers.flatMap((filler) => filler.occurrences).sort(compareByCountDescending));

/** Return true if the normalized `word` is a key of the [key, count] `pairs`. */
const hasSearchKey = (pairs, word) => pairs.some(([key]) => normalizeSearchText(key) === word);

/** Return the frames and slots that the reference `query` finds, such as "buy/rent" or "subject/door". */
function findReferenceMatches(query) {
  const [firstWord, ...qualifiers] = query.split("/").map(normalizeSearchText).filter(Boolean);
  if (!qualifiers.length) return { frames: [], slots: [] };
  const index = getSearchIndex();
  const findFrames = (word) => getVerbFrames(findMatches(index.verbs, word)[EXACT_MATCH]);
  let frames = findFrames(firstWord);
  for (const word of qualifiers) {
    const verbFrames = findFrames(word).filter((frame) => frames.includes(frame));
    frames = verbFrames.length
      ? verbFrames
      : frames.filter((frame) => frame.slots.some((slot) => hasSearchKey(slot.fillers, word)));
  }
  const slots = index.slots
    .map(({ item }) => item)
    .filter((slot) => hasSearchKey(slot.functions, firstWord))
    .filter((slot) => qualifiers.every((word) => hasSearchKey(slot.fillers, word)));
  return { frames, slots };
}

/**
 * Return the `verbs`, `frames`, `roles`, `slots` and `fillers` that match `text`, best first.
 * `kinds` lists those keys by the rank of their best direct match.
 */
function searchLexicon(text) {
  const query = normalizeSearchText(text);
  const matches = Object.fromEntries(
    Object.entries(getSearchIndex()).map(([kind, entries]) => [kind, findMatches(entries, query)]),
  );
  for (const [kind, items] of Object.entries(findReferenceMatches(query)))
    matches[kind][EXACT_MATCH].push(...items);
  const getBestRank = (kind) => [...matches[kind], [null]].findIndex((items) => items.length);
  const kinds = Object.keys(matches).sort((first, second) => getBestRank(first) - getBestRank(second));
  // Frames also match through their verbs and fillers.
  matches.frames = matches.frames.map((frames, rank) => [
    ...frames,
    ...getVerbFrames(matches.verbs[rank]),
    ...getFillerFrames(matches.fillers[rank]),
  ]);
  return { kinds, ...Object.fromEntries(kinds.map((kind) => [kind, [...new Set(matches[kind].flat())]])) };
}

/** Return one example of each sentence in this page that contains `text` as whole words, ignoring case. */
function findExamples(text) {
  if (!text.trim()) return [];
  const escapedText = text.trim().replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${escapedText}(?![\\p{L}\\p{N}])`, "iu");
  const senses = interleaveSenses(data.frames);
  // A sentence has an example for each of its predicates: prefer the one that is `text`.
  const matchingSenses = senses.filter((sense) =>
    [sense.verb, ...sense.forms].some((form) => pattern.test(form)),
  );
  const examples = [...new Set([...matchingSenses, ...senses])].flatMap((sense) =>
    sense.examples
      .filter(([, sentence]) => pattern.test(sentence))
      .map((example) => unpackExample(sense, example)),
  );
  return [...Map.groupBy(examples, (example) => example.text).values()].map(([example]) => example);
}

/** Render the items that match `text`. The best kind is first, because Enter opens the first link. */
function renderSearchPage(text) {
  const results = searchLexicon(text);
  const renderFillerChip = ({ lemma, count }) => renderChip({ filler: lemma }, lemma, count);
  const renderRoleChip = (role) => renderChip({ role: role.id }, role.name, role.count);
  const renderers = {
    verbs: (items) => renderCard(predicatesTitle, "uses", renderVerbChips("verbs", items, 20)),
    fillers: (items) =>
      renderCard("Fillers", "arguments", renderChips("fillers", items, renderFillerChip, 20)),
    roles: (items) => renderCard("Roles", "arguments", renderChips("roles", items, renderRoleChip, 10)),
    slots: (items) =>
      renderCard(
        "Slots",
        "arguments",
        renderOccurrenceList(
          items.map((slot) => ({ slot, count: slot.count })),
          {},
          5,
        ),
      ),
    frames: (items) => [createHtml("h2", "Frames"), renderFrameTiles("frames", items, 6)],
  };
  const kinds = results.kinds.filter((kind) => results[kind].length);
  // Frame tiles are tall, so they follow the other kinds unless they are the best match.
  if (kinds.indexOf("frames") > 0) kinds.push(...kinds.splice(kinds.indexOf("frames"), 1));
  const examples = findExamples(text);
  const counts = [
    ...kinds.map((kind) =>
      formatCount(results[kind].length, kind === "verbs" ? predicateTerm : kind.slice(0, -1)),
    ),
    ...(examples.length ? [formatCount(examples.length, "example")] : []),
  ];
  return [
    renderHeading("Search", text, counts.join(" · ") || "Nothing matches."),
    kinds.map((kind) => renderers[kind](results[kind])),
    examples.length > 0 &&
      renderCard("Examples", "that contain this text", renderExampleList("examples", examples, 5)),
  ];
}
