// The interface for the scripts that `render_page` adds, together with `addRoute` and the widgets.

const reportOptions = { showCorrectionTemplates: true };

// The comment on each kind lists the properties of the context that its renderers receive.
const controlRenderers = {
  toolbar: [],
  frame: [], // frame
  sense: [], // frame, sense
  senseChip: [], // frame, sense
  nearest: [], // frame, neighbour
  slot: [], // frame, slot, and sense on a verb's page
  role: [], // role
  example: [], // frame, sense, labelIndex, text
};

/** Add the result of `renderControl(context)` to every view of type `kind`. */
function addControls(kind, renderControl) {
  controlRenderers[kind].push(renderControl);
}

/** Render the controls of type `kind` for `context`, or return false if there are none. */
function renderControls(kind, context) {
  const controls = controlRenderers[kind].flatMap((renderControl) => renderControl(context)).filter(Boolean);
  return controls.length > 0 && createHtml(`div.controls.${kind}-controls`, controls);
}

/** Show the result `update` of `build_update` in place. `fragment`, if given, replaces that of the URL. */
function applyUpdate(update, fragment) {
  loadLexicon(update);
  if (fragment) history.replaceState(history.state, "", fragment);
  refreshPage();
}
