// Reusable components. Strings are inserted as text nodes, never parsed as markup.

/** Set `attributes` on `element` ("on*" keys add listeners), append `children`, and return it. */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Create an element from a "tag.class" `selector`; `children` may begin with an object of attributes. */
function createHtml(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return populateElement(element, children[0]?.constructor === Object ? children.shift() : {}, children);
}

/** Create the SVG element `tag` with `attributes` and `children`. */
const createSvg = (tag, attributes = {}, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Format `count` with thousands separators. */
const formatNumber = (count) => count.toLocaleString("en");

/** Format `count` followed by `noun` in the singular or plural. */
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Format `fraction` as an integer percentage. */
function formatPercent(fraction) {
  if (fraction > 0 && fraction < 0.005) return "<1%";
  return fraction >= 0.995 && fraction < 1 ? ">99%" : `${Math.round(100 * fraction)}%`;
}

/** Encode `parameters` as a URL fragment. */
const buildFragment = (parameters) => `#${new URLSearchParams(parameters)}`;

/** Wrap `text` in a `bdi` element, which isolates its writing direction. */
const renderText = (text) => createHtml("bdi", text);

const RIGHT_TO_LEFT_PATTERN = /^\P{L}*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u;

/** Join the elements `items` with commas, in the writing direction of the first. */
function renderCommaList(items) {
  const dir = RIGHT_TO_LEFT_PATTERN.test(items[0]?.textContent) ? "rtl" : "ltr";
  return createHtml(
    "bdi.list",
    { dir },
    items.map((item, index) => (index < items.length - 1 ? [createHtml("span", item, ","), " "] : item)),
  );
}

/** Render the first `limit` of `words`, with an ellipsis if there are more. */
const renderWordList = (words, limit) =>
  renderCommaList([...words.slice(0, limit), ...(words.length > limit ? ["…"] : [])].map(renderText));

/** Render `words` as links to their pages of type `route`: "verb" or "filler". */
const renderWordLinks = (route, words) =>
  renderCommaList(
    words.map((word) => createHtml("a", { href: buildFragment({ [route]: word }) }, renderText(word))),
  );

/** Return the keys of the [key, value] `pairs`. */
const getKeys = (pairs) => pairs.map(([key]) => key);

/** Return the verb lemmas of `frame`. */
const getVerbs = (frame) => frame.senses.map((sense) => sense.verb);

/** Render a link to `frame`, with `filter` applied to its examples. */
const renderFrameLink = (frame, filter = {}) =>
  createHtml("a", { href: buildFragment({ frame: frame.id, ...filter }) }, renderText(frame.name));

/** Render the name of `slot` in its colour. */
const renderSlotTag = (slot) => createHtml(`span.tag.${slot.colourClass}`, renderText(slot.name));

/** Render `text` and `count` as a link to the page that `parameters` names. */
const renderChip = (parameters, text, count) =>
  createHtml(
    "a.chip",
    { href: buildFragment(parameters) },
    renderText(text),
    createHtml("small", formatNumber(count)),
  );

/** Render a bar filled to `fraction` in the colour of `colourClass`. */
const renderMeter = (fraction, colourClass) =>
  createHtml(
    `span.meter.${colourClass}`,
    { "aria-hidden": true },
    createHtml("i", { style: `width:${Math.min(100, 100 * fraction)}%` }),
  );

/** Render a page heading: an optional `overline`, the `title` and a `note`. */
const renderHeading = (overline, title, ...note) =>
  createHtml(
    "div.heading",
    overline && createHtml("p.overline", overline),
    createHtml("h1", renderText(title)),
    createHtml("p.muted", note),
  );

/** Render a card with `title`, `note` (a string or an element) and `content`. */
const renderCard = (title, note, ...content) =>
  createHtml(
    "section.card",
    createHtml(
      "div.card-head",
      createHtml("h2", title),
      typeof note === "string" ? createHtml("small", note) : note,
    ),
    content,
  );

/** Render a scrollable table of class `className` from `headings` and the element `body`. */
function renderTable(className, headings, body) {
  const head = createHtml(
    "thead",
    createHtml(
      "tr",
      headings.map((text) => createHtml("th", { scope: "col" }, text)),
    ),
  );
  return createHtml("div.scroll-container", createHtml(`table.${className}`, head, body));
}

/**
 * Render `pageSize` of `items` into `list`, and more on request, to keep the DOM small.
 * `viewState` has the requested length under `key`, which must be unique in the page.
 */
function renderPaginated(key, list, items, renderItem, pageSize, wrapList = (element) => element) {
  const stateKey = `length:${key}`;
  let renderedCount = 0;
  const moreButton = createHtml("button.button.show-more", {
    type: "button", // inside a form, the default type would submit it
    onclick() {
      viewState[stateKey] = renderedCount + 4 * pageSize;
      const [firstAdded] = appendItems(viewState[stateKey]);
      const focusTarget = firstAdded.matches("a")
        ? firstAdded
        : (firstAdded.querySelector("a, button") ?? populateElement(firstAdded, { tabindex: -1 }, []));
      focusTarget.focus({ preventScroll: true });
    },
  });
  function appendItems(endIndex) {
    const addedElements = items.slice(renderedCount, endIndex).map((item) => renderItem(item));
    list.append(...addedElements);
    renderedCount += addedElements.length;
    moreButton.textContent = `Show more (${formatNumber(items.length - renderedCount)})`;
    moreButton.hidden = renderedCount === items.length;
    return addedElements;
  }
  appendItems(viewState[stateKey] ?? pageSize);
  return createHtml("div.paged", wrapList(list), moreButton);
}

/** Render the table `key` with a row for each of `items`, initially `pageSize` rows. */
const renderPaginatedTable = (key, className, headings, items, renderRow, pageSize) =>
  renderPaginated(key, createHtml("tbody"), items, renderRow, pageSize, (body) =>
    renderTable(className, headings, body),
  );

const SLOT_HEADINGS = ["Slot", "Share of uses", "Syntax", "Typical fillers"];

/** Render `count` of `totalCount` items of type `noun` as a table cell with a meter. */
function renderFractionCell(count, totalCount, noun, colourClass) {
  const title = `${formatNumber(count)} of ${formatCount(totalCount, noun)}`;
  const fraction = count / totalCount;
  return createHtml(
    "td.number",
    { title, "data-unit": `of ${noun}s` },
    renderMeter(fraction, colourClass),
    formatPercent(fraction),
  );
}

/** Render the first `limit` [key, count] `pairs` as percentages of `totalCount`. */
const renderPercentages = (pairs, totalCount, limit) =>
  renderCommaList(
    pairs
      .slice(0, limit)
      .map(([key, count]) =>
        createHtml("span", renderText(key), "\u00a0", createHtml("small", formatPercent(count / totalCount))),
      ),
  );

/** Render a summary of `frame`: its name, count, verbs and first slots. */
function renderFrameTile(frame) {
  const slots = frame.slots
    .slice(0, 3)
    .map((slot) =>
      createHtml("li", renderSlotTag(slot), " ", renderWordList(getKeys(slot.fillers).slice(0, 4), 4)),
    );
  return createHtml(
    "article.card.tile",
    createHtml(
      "div.split-row",
      createHtml("h3", renderFrameLink(frame)),
      createHtml("small.nowrap", formatCount(frame.count, "use")),
    ),
    createHtml("p.muted", renderWordList(getVerbs(frame), 6)),
    createHtml("ul", slots),
  );
}

/** Render `frames` as the grid `key`, initially `pageSize` tiles. */
const renderFrameTiles = (key, frames, pageSize) =>
  renderPaginated(key, createHtml("div.grid"), frames, renderFrameTile, pageSize);

/** Render `items` with `renderItem` as the row of chips `key`, initially `pageSize` of them. */
const renderChips = (key, items, renderItem, pageSize) =>
  renderPaginated(key, createHtml("div.chips"), items, renderItem, pageSize);

/** Render links to the verb objects `items` as the list `key`, initially `pageSize` of them. */
const renderVerbChips = (key, items, pageSize) =>
  renderChips(key, items, (verb) => renderChip({ verb: verb.lemma }, verb.lemma, verb.count), pageSize);

/** Render links to the verbs of `senses` as the list `key`, initially `pageSize` of them. */
function renderSenseChips(key, senses, pageSize) {
  const renderItem = (sense) =>
    createHtml(
      "div.sense-chip",
      renderChip({ verb: sense.verb }, sense.verb, sense.count),
      renderControls("senseChip", { frame: sense.frame, sense }),
    );
  return renderChips(key, senses, renderItem, pageSize);
}

/** Return the distinct frames of `occurrences`, which are {slot, count} objects. */
const getOccurrenceFrames = (occurrences) => [...new Set(occurrences.map(({ slot }) => slot.frame))];

/** Render `occurrences` as links to the examples of their slots that match `filter`, initially `pageSize`. */
function renderOccurrenceList(occurrences, filter, pageSize = 12) {
  const renderRow = ({ slot, count }) =>
    createHtml(
      "li.split-row",
      createHtml("span", renderFrameLink(slot.frame, { slot: slot.id, ...filter }), " ", renderSlotTag(slot)),
      createHtml("small", formatNumber(count)),
    );
  return renderPaginated("occurrences", createHtml("ol.row-list"), occurrences, renderRow, pageSize);
}
