// The evaluation against gold labels.

const METRIC_LABELS = {
  roles_per_verb: ["Roles", "per-verb purity"],
  roles_bcubed: ["Roles", "B-cubed"],
  frames_purity: ["Frames", "purity"],
  frames_bcubed: ["Frames", "B-cubed"],
  slots_purity: ["Slots", "purity"],
  slots_bcubed: ["Slots", "B-cubed"],
};
const SCORE_HEADINGS = ["P", "R", "F1", "Baseline F1", "Gain"];
const IDENTIFICATION_LABELS = { predicate_identification: "Predicates", identification: "Arguments" };

/** Render the evaluation scores. */
function renderScoresPage() {
  const scores = data.evaluation;
  if (!scores)
    return [
      renderHeading("", "Scores", "The corpus has no gold labels, so there is nothing to score against."),
    ];
  const note = `Against ${formatCount(scores.predicates, "gold predicate")} and ${formatCount(scores.arguments, "gold argument")}.`;
  return [
    renderHeading("", "Scores", note),
    scores.cautions.map((caution) => createHtml("p.caution.c5", caution)),
    createHtml(
      "div.columns",
      renderScoreCard(scores),
      createHtml("div.stack", renderClusterCard(scores.clusters), renderIdentificationCard(scores)),
    ),
    renderRoleCompositionCard(scores.role_contents),
  ];
}

/** Render `value` as a table cell with one decimal. */
const renderScoreCell = (value) => createHtml("td.number", value.toFixed(1));

/** Render the scores of `system` next to those of `baseline`. */
function renderScoreCard({ system, baseline }) {
  function renderRow([key, [task, metric]]) {
    const [precision, recall, f1] = system[key];
    const gain = f1 - baseline[key][2];
    const formattedGain = `${gain <= -0.05 ? "−" : "+"}${Math.abs(gain).toFixed(1)}`;
    const title = `P ${baseline[key][0].toFixed(1)}, R ${baseline[key][1].toFixed(1)}`;
    const cells = [
      renderScoreCell(precision),
      renderScoreCell(recall),
      createHtml("td.number", renderMeter(f1 / 100, "c0"), createHtml("b", f1.toFixed(1))),
      createHtml(
        "td.number",
        { title },
        renderMeter(baseline[key][2] / 100, ""),
        baseline[key][2].toFixed(1),
      ),
      createHtml(
        "td.number",
        createHtml(`span.tag.${Math.abs(gain) < 0.05 ? "" : gain > 0 ? "c2" : "c6"}`, formattedGain),
      ),
    ];
    // A narrow page has no header row, and shows each cell's heading above it.
    for (const [index, cell] of cells.entries()) cell.dataset.heading = SCORE_HEADINGS[index];
    return createHtml(
      "tr",
      createHtml("td", createHtml("b", task), " ", createHtml("span.muted", metric)),
      cells,
    );
  }
  const rows = Object.entries(METRIC_LABELS)
    .filter(([key]) => key in system)
    .map(renderRow);
  const note =
    "For purity, P is purity and R is collocation. The baseline has a role for each syntactic relation, a frame for each lemma, and a slot for each pair of the two.";
  return renderCard(
    "Beside the baseline",
    "percent",
    renderTable("scores.comparison", ["Measure", ...SCORE_HEADINGS], createHtml("tbody", rows)),
    createHtml("small", note),
  );
}

/** Render the gold, baseline and system cluster counts in `clusters`. */
function renderClusterCard(clusters) {
  const renderRow = (task) =>
    createHtml(
      "tr",
      createHtml("td", task),
      ["gold", "baseline", "system"].map((source) =>
        createHtml("td.number", formatNumber(clusters[source][task])),
      ),
    );
  return renderCard(
    "Clusters",
    "",
    renderTable(
      "scores",
      ["Kind", "Gold", "Baseline", "Model"],
      createHtml("tbody", Object.keys(clusters.gold).map(renderRow)),
    ),
  );
}

/** Render the identification scores in `scores`, or return false if there are none. */
function renderIdentificationCard(scores) {
  const rows = Object.entries(IDENTIFICATION_LABELS)
    .filter(([key]) => scores[key])
    .map(([key, label]) => createHtml("tr", createHtml("td", label), scores[key].map(renderScoreCell)));
  return (
    rows.length > 0 &&
    renderCard(
      "Identification",
      "percent",
      renderTable("scores", ["Found", "P", "R", "F1"], createHtml("tbody", rows)),
    )
  );
}

/** Render each induced role's gold roles as a stacked bar, or return false if `goldCountsByRole` is empty. */
function renderRoleCompositionCard(goldCountsByRole) {
  const inducedRoles = Object.entries(goldCountsByRole)
    .map(([id, gold]) => ({
      id,
      gold: sumCountsByKey(Object.entries(gold)),
      count: sumCounts(Object.values(gold)),
    }))
    .sort(compareByCountDescending);
  const goldColours = new Map(
    sumCountsByKey(inducedRoles.flatMap((role) => role.gold)).map(([name], index) => [
      name,
      getColourClass(index),
    ]),
  );

  function renderRow({ id, gold, count }) {
    const segments = gold.map(([name, goldCount]) =>
      createHtml(`span.${goldColours.get(name)}`, {
        title: `${name} ${formatPercent(goldCount / count)} (${formatNumber(goldCount)})`,
        style: `flex-grow:${goldCount}`,
      }),
    );
    // The names are below the bar, because a segment can be too narrow for any text.
    const legend = gold
      .slice(0, 4)
      .map(([name, goldCount]) =>
        createHtml(`li.${goldColours.get(name)}`, renderText(name), ` ${formatPercent(goldCount / count)}`),
      );
    return createHtml(
      "tr",
      createHtml(
        "td",
        roleById.has(id) && renderRoleLink(roleById.get(id)),
        " ",
        createHtml("span.muted", renderText(id)),
      ),
      createHtml("td.number", formatNumber(count)),
      createHtml("td", createHtml("div.stacked-bar", segments), createHtml("ul.legend", legend)),
    );
  }
  const headings = ["Induced role", "Scored arguments", "Gold roles"];
  return (
    inducedRoles.length > 0 &&
    renderCard(
      "What each induced role holds",
      "",
      renderPaginatedTable("roles", "role-composition", headings, inducedRoles, renderRow, 25),
    )
  );
}
