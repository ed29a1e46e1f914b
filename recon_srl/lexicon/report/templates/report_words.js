// The verb and filler pages.

/** Render the list of all verbs. */
function renderVerbsPage() {
  const polysemousVerbs = verbs.filter((verb) => verb.senses.length > 1);
  return [
    renderHeading("", predicatesTitle, `${formatCount(verbs.length, predicateTerm)}, commonest first.`),
    polysemousVerbs.length > 0 &&
      renderCard(
        "With several senses",
        formatCount(polysemousVerbs.length, predicateTerm),
        renderVerbChips("polysemous", polysemousVerbs, 50),
      ),
    renderCard(`All ${predicateTerm}s`, "with their uses", renderVerbChips("verbs", verbs, 200)),
  ];
}

/** Render the senses of the verb `lemma`. */
function renderVerbPage(lemma) {
  const verb = verbByLemma.get(lemma);
  if (!verb) return renderNotFoundPage(predicateTerm, lemma);
  return [
    renderHeading(
      verb.isNoun ? "Noun" : "Verb",
      lemma,
      `${formatCount(verb.count, "use")} · ${formatCount(verb.senses.length, "sense")}`,
    ),
    renderPaginated(
      "senses",
      createHtml("div.stack"),
      verb.senses,
      (sense) => renderSenseCard(verb, sense),
      6,
    ),
  ];
}

/** Render the frame, slots and examples of one `sense` of `verb`. */
function renderSenseCard(verb, sense) {
  const { frame } = sense;
  const otherVerbs = getVerbs(frame).filter((lemma) => lemma !== sense.verb);
  const renderRow = ({ slot, count, useCount, functions, fillers }) =>
    createHtml(
      "tr",
      createHtml(
        "td",
        createHtml(
          `a.tag.${slot.colourClass}`,
          { href: buildFragment({ frame: frame.id, verb: sense.verb, slot: slot.id }) },
          renderText(slot.name),
        ),
        renderControls("slot", { frame, slot, sense }),
      ),
      renderFractionCell(useCount, sense.count, "use", slot.colourClass),
      createHtml("td", renderPercentages(functions, count, functions.length)),
      createHtml("td", renderWordList(fillers, fillers.length)),
    );
  return createHtml(
    "section.card",
    createHtml(
      "div.card-head",
      createHtml(
        "h2",
        createHtml("span.muted", `Sense ${verb.senses.indexOf(sense) + 1}: `),
        renderFrameLink(frame, { verb: sense.verb }),
      ),
      createHtml("small", renderMeter(sense.count / verb.count, "c0"), formatCount(sense.count, "use")),
    ),
    renderControls("sense", { frame, sense }),
    otherVerbs.length > 0 &&
      createHtml(
        "p.muted",
        "In one frame with ",
        renderWordLinks("verb", otherVerbs.slice(0, 12)),
        otherVerbs.length > 12 && ", …",
      ),
    sense.slots.length > 0 &&
      renderPaginatedTable(
        `slots:${frame.id}`,
        "slots",
        SLOT_HEADINGS,
        sense.slots.toSorted(compareByUseCountDescending),
        renderRow,
        5,
      ),
    createHtml("p.overline", "Examples"),
    renderExampleList(`examples:${frame.id}`, selectExamples([sense]), verb.senses.length > 1 ? 4 : 10),
  );
}

/** Render the examples and slots of the lemma `filler`. */
function renderFillerPage(filler) {
  if (!getFillerIndex().has(filler)) return renderNotFoundPage("filler", filler);
  const { count, occurrences } = getFillerIndex().get(filler);
  const examples = selectExamples(interleaveSenses(getOccurrenceFrames(occurrences)), { filler });
  return [
    renderHeading(
      "Filler",
      filler,
      `${formatCount(count, "argument")} in ${formatCount(occurrences.length, "slot")}`,
    ),
    createHtml(
      "div.columns",
      renderCard("Examples", "", renderExampleList("examples", examples, 12)),
      renderCard("Slots that it fills", "arguments", renderOccurrenceList(occurrences, { filler })),
    ),
  ];
}

/** Render the page for an unknown `name` of type `kind` (frame, verb, role or filler). */
function renderNotFoundPage(kind, name) {
  return [
    renderHeading(
      "Not found",
      name,
      `This lexicon has no such ${kind}. `,
      createHtml("a", { href: buildFragment({ search: name }) }, "Search for it"),
    ),
  ];
}
