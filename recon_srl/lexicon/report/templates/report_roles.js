// The role list and role pages.

/** Render a link to the page of `role`. */
const renderRoleLink = (role) =>
  createHtml(`a.tag.${role.colourClass}`, { href: buildFragment({ role: role.id }) }, renderText(role.name));

/** Render the table of roles. */
function renderRolesPage() {
  const renderRow = (role) =>
    createHtml(
      "tr",
      createHtml(
        "td.nowrap",
        renderRoleLink(role),
        " ",
        createHtml("span.muted", renderText(role.id)),
        renderControls("role", { role }),
      ),
      renderFractionCell(role.count, data.arguments, "argument", role.colourClass),
      createHtml("td", renderPercentages(role.functions, role.count, 3)),
      createHtml("td", renderWordLinks("filler", getKeys(role.fillers).slice(0, 10))),
    );
  const headings = ["Role", "Share of arguments", ...SLOT_HEADINGS.slice(2)];
  return [
    renderHeading(
      "",
      "Roles",
      "Roles are shared by all frames. A slot is what one or more of them mean in a single frame.",
    ),
    createHtml("section.card", renderPaginatedTable("roles", "slots", headings, roles, renderRow, 40)),
  ];
}

/** Render the syntax, fillers, examples and frames of the role `id`. */
function renderRolePage(id) {
  const role = roleById.get(id);
  if (!role) return renderNotFoundPage("role", id);
  const occurrences = data.frames
    .flatMap((frame) => frame.slots)
    .map((slot) => ({ slot, count: slot.roles.find(([roleId]) => roleId === id)?.[1] }))
    .filter(({ count }) => count)
    .sort(compareByCountDescending);
  const frames = getOccurrenceFrames(occurrences);
  const names = countRoleNames(role);
  const properties = [
    ["Syntax", renderPercentages(role.functions, role.count, 6)],
    ["Typical fillers", renderWordLinks("filler", getKeys(role.fillers))],
    ...(names.some(([name]) => name !== role.name)
      ? [["Labelled as", renderPercentages(names, role.count, 6)]]
      : []),
  ];
  const examples = selectExamples(interleaveSenses(frames), { role: id });
  const note = [formatCount(role.count, "argument"), formatCount(frames.length, "frame"), id].join(" · ");
  return [
    renderHeading("Role", role.name, note),
    renderControls("role", { role }),
    createHtml(
      "dl.card.properties",
      properties.map(([term, value]) => [createHtml("dt.overline", term), createHtml("dd", value)]),
    ),
    createHtml(
      "div.columns",
      renderCard(
        "Examples",
        "the role's phrases, each with its slot",
        renderExampleList("examples", examples, 12),
      ),
      createHtml(
        "aside.stack",
        renderCard("Frames and slots", "arguments", renderOccurrenceList(occurrences, { role: id })),
        renderRoleCorrectionCard(role),
      ),
    ),
  ];
}
