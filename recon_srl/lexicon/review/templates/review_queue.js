// The queue of suggested merges.

/** The skipped pairs, in order, each with the number of edits at that time. Skips are not saved. */
const skippedPairs = [];

/** Render the verbs, slots and examples of `frame` for comparison. */
function renderComparedFrame(frame) {
  return createHtml(
    "section.card.compared-frame",
    createHtml(
      "div.card-head",
      createHtml("h3", renderFrameLink(frame)),
      createHtml("small", formatCount(frame.count, "use")),
    ),
    renderChips(
      `verbs:${frame.id}`,
      frame.senses,
      ({ verb, count }) => renderChip({ verb }, verb, count),
      16,
    ),
    renderExampleList(`examples:${frame.id}`, selectExamples(frame.senses), 4),
  );
}

/** Render the first of `targets`, the slots after a merge, each with its parts. */
function renderPairingPreview(targets) {
  const renderRow = ({ name, parts }) =>
    createHtml(
      "li",
      createHtml("span.tag", renderText(name)),
      " ",
      renderPartSummary(parts.toSorted(compareByCountDescending)),
    );
  return renderCard(
    "Slots after merging",
    "",
    renderPaginated("preview", createHtml("ul.row-list"), targets, renderRow, 4),
  );
}

/** Undo the last skip, or the last edit if that is more recent. */
async function undoAnswer() {
  if (!(skippedPairs.at(-1)?.editCount >= reviewStatus.history.length)) return undoEdit();
  skippedPairs.pop();
  refreshPage();
}

/** Render the buttons that answer `suggestion` for its two `frames`; only Undo if there is no suggestion. */
function renderAnswerButtons(suggestion, frames, errorElement) {
  const keepApart = () =>
    applyEdit(`Kept ${frames[0].name} and ${frames[1].name} apart`, { distinct: [suggestion.frameIds] });
  function skipPair() {
    skippedPairs.push({ frameIds: suggestion.frameIds, editCount: reviewStatus.history.length });
    refreshPage();
  }
  const answers = [
    ["y", "Yes, merge", () => mergeFrames(frames)],
    ["n", "No", keepApart],
    ["s", "Skip", skipPair],
    ["p", "Pair slots and merge…", () => openPairingDialog(frames)],
  ];
  return [...(suggestion ? answers : []), ["u", "Undo", undoAnswer]].map(([key, label, action]) =>
    renderButton(
      [label, createHtml("kbd", { "aria-hidden": true }, key)],
      () => isMutating || runAction(action, errorElement),
      {
        "aria-keyshortcuts": key,
      },
    ),
  );
}

/** Fetch the best suggestion that was not skipped, and show it in `container`. */
async function showSuggestion(container) {
  const suggestion = await callServer("suggestion", {
    skippedPairs: skippedPairs.map(({ frameIds }) => frameIds),
  });
  if (!container.isConnected) return;
  const frames = suggestion?.frameIds.map((id) => frameById.get(id));
  const errorElement = renderErrorMessage();
  const note = [
    suggestion ? `Estimated probability ${formatPercent(suggestion.probability)}` : "No more suggestions",
    skippedPairs.length > 0 && ` · ${formatNumber(skippedPairs.length)} skipped`,
  ];
  container.replaceChildren();
  populateElement(container, {}, [
    createHtml(
      "div.answers",
      renderAnswerButtons(suggestion, frames, errorElement),
      createHtml("small", note),
      errorElement,
    ),
    suggestion && [
      createHtml("div.column-pair", frames.map(renderComparedFrame)),
      renderPairingPreview(suggestion.targets),
    ],
  ]);
}

/** Render the queue. The server ranks the suggestions again each time. */
function renderQueuePage() {
  const container = createHtml("div.stack.queue", createHtml("p.muted", "Ranking…"));
  runAction(() => showSuggestion(container));
  return [
    renderHeading("", "Suggested merges", "Do these two frames describe the same kind of event?"),
    container,
  ];
}

addRoute("merges", renderQueuePage, "Merges", { isInNavigation: true });
addRoute("history", renderHistoryPage, "History", { isInNavigation: true });
addEventListener("keydown", (event) => {
  if (!isPageShortcut(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = mainElement.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`);
  if (button) event.preventDefault();
  button?.click();
});
