// The overview, frame list and frame pages.

/** Render the summary counts, the map and the most frequent frames. */
function renderOverviewPage() {
  const summaryCounts = [
    [data.frames.length, "frame"],
    [verbs.length, predicateTerm],
    [sumCounts(data.frames.map((frame) => frame.slots.length)), "slot"],
    [roles.length, "role"],
  ].map(([count, noun]) =>
    createHtml(
      "li",
      createHtml("b", formatNumber(count)),
      createHtml("small", count === 1 ? noun : `${noun}s`),
    ),
  );
  const unframedCount = data.predicates - sumCounts(data.frames.map((frame) => frame.count));
  const unframedNote = unframedCount ? ` Uses in no frame: ${formatNumber(unframedCount)}.` : "";
  const note = `Induced from ${formatCount(data.predicates, "use")} of ${predicateTerm}s and ${formatCount(data.arguments, "argument")}.${unframedNote}`;
  const pageHeader = createHtml(
    "div.page-header",
    renderHeading("", reportTitle, note),
    createHtml("ul.summary-counts", summaryCounts),
  );
  if (!data.frames.length) return [pageHeader];
  const allFramesLink = createHtml("a", { href: "#frames" }, "All frames");
  const tiles = createHtml("div.grid", data.frames.slice(0, 9).map(renderFrameTile));
  return [
    pageHeader,
    createHtml(
      "p.muted",
      ["A ", createHtml("b", "frame"), ` groups ${predicateTerm}s that describe one kind of event. `],
      ["Its ", createHtml("b", "slots"), " are the participants, and their "],
      [createHtml("b", "fillers"), " are the words that name them. "],
      [createHtml("b", "Roles"), " are shared by all frames."],
    ),
    renderMapCard(),
    createHtml("div.card-head", createHtml("h2", "Commonest frames"), allFramesLink),
    tiles,
  ];
}

/** Render the list of all frames. */
function renderFramesPage() {
  return [
    renderHeading("", "Frames", `${formatCount(data.frames.length, "frame")}, commonest first.`),
    renderFrameTiles("frames", data.frames, 30),
  ];
}

/** Render the frame `id`, with its examples filtered by the URL `parameters`. */
function renderFramePage(id, parameters) {
  const frame = frameById.get(id);
  if (!frame) return renderNotFoundPage("frame", id);
  const exampleBrowser = createExampleBrowser(frame, parameters);
  const note = [
    formatCount(frame.count, "use"),
    formatCount(frame.senses.length, predicateTerm),
    formatCount(frame.slots.length, "slot"),
    frame.id,
  ].join(" · ");
  const slotTable = renderPaginatedTable(
    "slots",
    "slots",
    SLOT_HEADINGS,
    frame.slots.toSorted(compareByUseCountDescending),
    (slot) => renderSlotRow(frame, slot, exampleBrowser.selectSlot),
    6,
  );
  return [
    renderHeading("Frame", frame.name, note),
    renderControls("frame", { frame }),
    renderSenseChips("senses", frame.senses, 24),
    createHtml(
      "div.columns",
      createHtml(
        "div.stack",
        frame.slots.length > 0 &&
          renderCard("Slots", "Choose a slot or filler to see its examples", slotTable),
        exampleBrowser.element,
      ),
      createHtml(
        "aside.stack",
        renderPatternsCard(frame),
        renderNearestFramesCard(frame),
        renderFrameCorrectionCard(frame),
      ),
    ),
  ];
}

/** Render the table row of `slot`; its buttons call `selectSlot`. */
function renderSlotRow(frame, slot, selectSlot) {
  const slotRoles = getKeys(slot.roles).map((id) => `${roleById.get(id).name} (${id})`);
  const title = `${slot.id}; roles: ${slotRoles.join(", ")}`;
  const fillers = slot.fillers
    .slice(0, 6)
    .map(([filler, count]) =>
      createHtml(
        "button.filler-button",
        { title: formatCount(count, "argument"), onclick: () => selectSlot(slot, filler) },
        renderText(filler),
      ),
    );
  return createHtml(
    "tr",
    createHtml(
      "td",
      createHtml(
        `button.tag.${slot.colourClass}`,
        { title, onclick: () => selectSlot(slot) },
        renderText(slot.name),
      ),
      renderControls("slot", { frame, slot }),
    ),
    renderFractionCell(slot.useCount, frame.count, "use", slot.colourClass),
    createHtml("td", renderPercentages(slot.functions, slot.count, 2)),
    createHtml("td", renderCommaList(fillers)),
  );
}

/** Render the most frequent syntactic patterns of `frame`. */
function renderPatternsCard(frame) {
  function renderPart([slotIndex, syntacticFunction]) {
    if (slotIndex === VERB_SLOT_INDEX)
      return createHtml("b", { title: `the ${predicateTerm}` }, hasNouns ? "P" : "V");
    const slot = frame.slots[slotIndex];
    return populateElement(renderSlotTag(slot), {}, [
      syntacticFunction &&
        !slot.name.startsWith(syntacticFunction) &&
        createHtml("span", " as ", renderText(syntacticFunction)),
    ]);
  }
  const renderRow = ([parts, count]) =>
    createHtml(
      "li.split-row",
      createHtml("span.pattern", parts.map(renderPart)),
      createHtml("small", formatPercent(count / frame.count)),
    );
  return renderCard("Syntactic realisations", "", createHtml("ol.row-list", frame.patterns.map(renderRow)));
}

/** Render the nearest neighbours of `frame`, or return false if it has none. */
function renderNearestFramesCard(frame) {
  const renderRow = ([id, cosine]) =>
    createHtml(
      "li.split-row",
      renderFrameLink(frameById.get(id)),
      createHtml("small.similarity", cosine.toFixed(2)),
      renderControls("nearest", { frame, neighbour: frameById.get(id) }),
    );
  return (
    frame.nearest.length > 0 &&
    renderCard("Nearest frames", "cosine", createHtml("ol.row-list", frame.nearest.map(renderRow)))
  );
}
