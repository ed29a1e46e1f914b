// Example sentences, with their phrases coloured by slot.

/** Convert a serialized example of `sense` to an object. `labelIndex` is its index in the training labels. */
const unpackExample = (sense, [labelIndex, text, source, spans]) => ({
  frame: sense.frame,
  sense,
  labelIndex,
  text,
  source,
  spans,
});

/** Render `phrase`, the text of the serialized `span` in `frame`. Roles other than `role`, if given, are dimmed. */
function renderSpan(frame, span, phrase, role) {
  const [, , slotIndex, syntacticFunction, , roleId, slotName, roleName] = span;
  if (slotIndex === VERB_SLOT_INDEX) return createHtml("b", phrase);
  const slot = frame.slots[slotIndex];
  const title = [syntacticFunction, `role: ${roleName || roleById.get(roleId).name}`]
    .filter(Boolean)
    .join("; ");
  const roleClass = role === roleId ? roleById.get(role).colourClass : "dimmed";
  return createHtml(
    `mark.${role ? roleClass : slot.colourClass}`,
    { "data-slot": slotName || slot.name, title },
    phrase,
  );
}

/** Render `example`, with each argument coloured by slot. */
function renderExampleRow(example) {
  const { frame, text, source, spans, role } = example;
  const characters = Array.from(text); // offsets count code points, as Python does
  const sliceText = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let offset = 0;
  for (const span of spans) {
    const [start, end] = span;
    parts.push(sliceText(offset, start), renderSpan(frame, span, sliceText(start, end), role));
    offset = end;
  }
  return createHtml(
    "li.example",
    renderControls("example", example),
    createHtml("p.sentence", { dir: "auto" }, parts, sliceText(offset)),
    createHtml("small.source", { title: source }, renderText(source)),
  );
}

/** Return the examples of `senses` with an argument that has the `slot` id, `filler` and `role` id, interleaved by rank. */
function selectExamples(senses, { slot, filler, role } = {}) {
  const createSpanFilter =
    (frame) =>
    ([, , slotIndex, , lemma, roleId]) =>
      slotIndex !== VERB_SLOT_INDEX &&
      (!slot || frame.slots[slotIndex].id === slot) &&
      (!filler || lemma === filler) &&
      (!role || roleId === role);
  return senses
    .flatMap((sense) =>
      sense.examples
        .filter(([, , , spans]) => !(slot || filler || role) || spans.some(createSpanFilter(sense.frame)))
        .map((example, rank) => Object.assign(unpackExample(sense, example), { rank, role })),
    )
    .sort((first, second) => first.rank - second.rank);
}

/** Return the senses of `frames`: the first of each frame, then the second of each, and so on. */
const interleaveSenses = (frames) =>
  frames
    .flatMap((frame) => [...frame.senses.entries()])
    .sort((first, second) => first[0] - second[0])
    .map(([, sense]) => sense);

/** Render `examples` as the list `key`, which initially shows `pageSize` items. */
function renderExampleList(key, examples, pageSize) {
  if (!examples.length) return createHtml("p.muted", "No example in this page matches.");
  return renderPaginated(key, createHtml("ol.row-list"), examples, renderExampleRow, pageSize);
}

/** Return the examples card of `frame`, filtered by the URL `parameters`, and a function that selects a slot. */
function createExampleBrowser(frame, parameters) {
  const controls = createHtml("div.chips");
  const list = createHtml("div");
  const element = renderCard("Examples", controls, list);
  const filter = Object.fromEntries(
    ["verb", "slot", "filler", "role"].map((key) => [key, parameters.get(key)]),
  );

  function renderMenu(key, label, options) {
    if (!getKeys(options).includes(filter[key])) filter[key] = ""; // a correction can remove the value
    return createHtml(
      "select",
      {
        "aria-label": `Examples by ${key}`,
        name: key,
        onchange: (event) => updateFilter({ [key]: event.target.value }),
      },
      [["", label], ...options].map(([value, text]) => createHtml("option", { value }, text)),
    );
  }
  const verbMenu = renderMenu(
    "verb",
    `All ${predicateTerm}s`,
    getVerbs(frame).map((verb) => [verb, verb]),
  );
  const slotMenu = renderMenu(
    "slot",
    "All slots",
    frame.slots.map((slot) => [slot.id, slot.name]),
  );
  const renderClearButton = (key, text) =>
    createHtml(
      "button.chip",
      {
        title: `Show every ${key}`,
        onclick() {
          updateFilter({ [key]: "" });
          slotMenu.focus();
        },
      },
      renderText(text),
      " ×",
    );
  const clearButtons = createHtml("span.chips");
  controls.append(clearButtons, verbMenu, slotMenu);

  function updateFilter(changes) {
    Object.assign(filter, changes);
    verbMenu.value = filter.verb;
    slotMenu.value = filter.slot;
    clearButtons.replaceChildren();
    populateElement(clearButtons, {}, [
      filter.filler && renderClearButton("filler", filter.filler),
      filter.role && renderClearButton("role", `role: ${roleById.get(filter.role)?.name ?? filter.role}`),
    ]);
    const fragment = buildFragment([
      ["frame", frame.id],
      ...Object.entries(filter).filter(([, value]) => value),
    ]);
    const senses = frame.senses.filter((sense) => !filter.verb || sense.verb === filter.verb);
    list.replaceChildren(renderExampleList(fragment, selectExamples(senses, filter), 12));
    history.replaceState(history.state, "", fragment);
  }

  /** Show the examples of `slot`, and only those with `filler` if given. The verb filter is unchanged. */
  function selectSlot(slot, filler = "") {
    updateFilter({ slot: slot.id, filler, role: "" });
    slotMenu.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }
  updateFilter({});
  return { element, selectSlot };
}
