// Deserialize and index the embedded lexicon.

const data = JSON.parse(document.getElementById("data").textContent);
const VERB_SLOT_INDEX = -1; // sentinel slot index that marks the verb
const COLOUR_COUNT = 10;

/** Return the CSS class of palette colour `index`, or "" beyond the palette. */
const getColourClass = (index) => (index < COLOUR_COUNT ? `c${index}` : "");

/** Return the sum of `counts`. */
const sumCounts = (counts) => counts.reduce((sum, count) => sum + count, 0);

/** Compare two objects so that the larger `count` sorts first. */
const compareByCountDescending = (first, second) => second.count - first.count;

/** Compare two slots so that the larger `useCount` sorts first. */
const compareByUseCountDescending = (first, second) => second.useCount - first.useCount;

/** Return the total count of each key in the [key, count] `pairs`, as pairs by descending count. */
const sumCountsByKey = (pairs) =>
  [...Map.groupBy(pairs, ([key]) => key)]
    .map(([key, group]) => [key, sumCounts(group.map(([, count]) => count))])
    .sort((first, second) => second[1] - first[1]);

/** Convert a serialized slot tuple to an object. */
function unpackSlot([id, count, roles, functions, fillers]) {
  return { id, count, roles, functions, fillers };
}

/** Set `colourClass` on `slots`; the subject and the object have the same colours in every frame. */
function assignColours(slots) {
  const fixedSlots = ["subject", "object"].map((name) =>
    slots.find((slot) => slot.functions[0]?.[0] === name),
  );
  const orderedSlots = [...fixedSlots, ...slots.filter((slot) => !fixedSlots.includes(slot))];
  for (const [index, slot] of orderedSlots.entries()) if (slot) slot.colourClass = getColourClass(index);
}

/** Convert the slot tuples of the serialized `frame` and its senses to objects, in place, and return it. */
function unpackFrame(frame) {
  frame.slots = frame.slots.map((tuple) => ({ ...unpackSlot(tuple), frame, useCount: 0 }));
  assignColours(frame.slots);
  for (const sense of frame.senses) {
    sense.frame = frame;
    sense.slots = sense.slots.map(([slotIndex, count, useCount, functions, fillers]) => {
      frame.slots[slotIndex].useCount += useCount;
      return { slot: frame.slots[slotIndex], count, useCount, functions, fillers };
    });
  }
  return frame;
}

let frameById = new Map();
let roles, roleById, verbs, verbByLemma;
const derivedValues = new Map();

/** Return a function that calls `computeValue` once for each version of the lexicon. */
const cacheUntilUpdate = (computeValue) => () => {
  if (!derivedValues.has(computeValue)) derivedValues.set(computeValue, computeValue());
  return derivedValues.get(computeValue);
};

/** Index the serialized lexicon `update`. A frame in its outline but not in its `frames` keeps its contents. */
function loadLexicon(update) {
  for (const frame of update.frames) frameById.set(frame.id, unpackFrame(frame));
  data.frames = update.outline.map(([id, name, slotNames, nearest, position]) => {
    const frame = frameById.get(id);
    for (const [index, slot] of frame.slots.entries()) slot.name = slotNames[index];
    return Object.assign(frame, { name, nearest, position });
  });
  frameById = new Map(data.frames.map((frame) => [frame.id, frame]));
  for (const frame of data.frames) frame.nearest = frame.nearest.filter(([id]) => frameById.has(id));
  roles = update.roles.map(([name, tuple]) => ({ name, ...unpackSlot(tuple) }));
  roleById = new Map(roles.map((role) => [role.id, role]));
  assignColours(roles);
  const allSenses = data.frames.flatMap((frame) => frame.senses);
  verbs = [...Map.groupBy(allSenses, (sense) => sense.verb)]
    .map(([lemma, senses]) => ({
      lemma,
      isNoun: senses[0].isNoun,
      count: sumCounts(senses.map((sense) => sense.count)),
      senses: senses.sort(compareByCountDescending),
    }))
    .sort(compareByCountDescending);
  verbByLemma = new Map(verbs.map((verb) => [verb.lemma, verb]));
  derivedValues.clear();
}

/** Return a map from each filler lemma to its `count` and its `occurrences`: {slot, count}, commonest first. */
const getFillerIndex = cacheUntilUpdate(() => {
  const occurrences = data.frames
    .flatMap((frame) =>
      frame.fillers.map(([lemma, slotIndex, count]) => ({ lemma, slot: frame.slots[slotIndex], count })),
    )
    .sort(compareByCountDescending);
  return new Map(
    [...Map.groupBy(occurrences, ({ lemma }) => lemma)].map(([lemma, occurrences]) => [
      lemma,
      { lemma, occurrences, count: sumCounts(occurrences.map(({ count }) => count)) },
    ]),
  );
});

/** Return the [name, count] pairs of the arguments of `role`, which fine-tuning can name differently. */
function countRoleNames(role) {
  const otherNames = data.frames
    .flatMap((frame) => frame.otherRoleNames)
    .filter(([id]) => id === role.id)
    .map(([, name, count]) => [name, count]);
  const remainingCount = role.count - sumCounts(otherNames.map(([, count]) => count));
  return sumCountsByKey([[role.name, remainingCount], ...otherNames]).filter(([, count]) => count > 0);
}

loadLexicon(data);
const hasNouns = verbs.some((verb) => verb.isNoun);
const predicateTerm = hasNouns ? "predicate" : "verb";
const predicatesTitle = hasNouns ? "Predicates" : "Verbs";
