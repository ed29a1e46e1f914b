// The map of frames. Zooming scales positions faster than radii, so more labels fit.

const FRAME_CATEGORIES = [
  { label: "mostly with an object", colourClass: "c0", functions: ["object", "recipient"] },
  { label: "an oblique", colourClass: "c2", functions: ["oblique"] },
  { label: "a clause or predicative", colourClass: "c1", functions: ["complement", "clause", "predicative"] },
  { label: "none of these", colourClass: "", functions: [] },
];
const MAX_ZOOM = 16;
const MAP_MARGIN = 46;
const MAX_TAP_DISTANCE = 16; // pixels from a circle or label
const MIN_DRAG_DISTANCE = 5; // pixels; a shorter drag is a click
const PRIORITY_LABEL_COUNT = 20;

/** Return the category with the most arguments in `frame`, or the last one if that is under 25% of `frame.count`. */
function getFrameCategory(frame) {
  const functions = frame.slots.flatMap((slot) => slot.functions);
  const categoryCounts = FRAME_CATEGORIES.map((category) =>
    sumCounts(
      functions
        .filter(([name]) => category.functions.includes(name.split(/[:+]/)[0]))
        .map(([, count]) => count),
    ),
  );
  const maxCount = Math.max(...categoryCounts);
  return 4 * maxCount < frame.count
    ? FRAME_CATEGORIES.at(-1)
    : FRAME_CATEGORIES[categoryCounts.indexOf(maxCount)];
}

/** Limit `value` to the range from `minimum` to `maximum`. */
const clampValue = (value, minimum, maximum) => Math.min(maximum, Math.max(minimum, value));

/** Return true if the boxes `a` and `b` intersect. */
const hasOverlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Return the distance from the point {x, y} to `box`, or 0 if it is inside. */
const computeBoxDistance = ({ x, y }, box) =>
  Math.hypot(x - clampValue(x, box.left, box.right), y - clampValue(y, box.top, box.bottom));

/** Move the points `first` and `second` in place until they are at least `minDistance` apart. */
function separatePoints(first, second, minDistance) {
  const x = first[0] - second[0] || 0.1;
  const y = first[1] - second[1];
  if (x * x + y * y >= minDistance * minDistance) return;
  const displacementFactor = (minDistance / Math.hypot(x, y) - 1) / 2;
  [first[0], first[1]] = [first[0] + x * displacementFactor, first[1] + y * displacementFactor];
  [second[0], second[1]] = [second[0] - x * displacementFactor, second[1] - y * displacementFactor];
}

/** A zoomable scatter plot of `frames`, with edges to their nearest neighbours. */
class FrameMap {
  view = (viewState.mapView ??= { zoom: 1, x: 0.5, y: 0.5 }); // x, y: the point of the unit square at the centre
  tooltip = createHtml("div.tooltip", { inert: "" });

  constructor(frames) {
    this.nodes = frames.map((frame) => this.createNode(frame));
    const nodeById = new Map(this.nodes.map((node) => [node.frame.id, node]));
    const computeDistance = (first, second) =>
      Math.hypot(...first.frame.position.map((value, axis) => value - second.frame.position[axis]));
    const maxEdgeLength = 2 / Math.sqrt(frames.length); // longer edges would clutter the map
    this.edges = this.nodes.flatMap((from) =>
      getKeys(from.frame.nearest)
        .slice(0, 2)
        .map((id) => ({ from, to: nodeById.get(id), line: createSvg("line") }))
        .filter(({ to }) => to && computeDistance(from, to) < maxEdgeLength),
    );
    const layers = [
      this.edges.map((edge) => edge.line),
      this.nodes.map((node) => node.link),
      this.nodes.map((node) => node.labelLink),
    ];
    this.svgElement = createSvg(
      "svg",
      { role: "group", "aria-label": "Map of frames. Arrow keys move between frames." },
      layers,
    );
    this.nodes[0].link.tabIndex = 0;
    const renderButton = (text, label, onclick) =>
      createHtml("button.icon", { "aria-label": label, title: label, onclick }, text);
    const buttons = [
      renderButton("+", "Zoom in", () => this.applyZoom(1.6)),
      renderButton("−", "Zoom out", () => this.applyZoom(1 / 1.6)),
      renderButton("↺", "Show the whole map", () => this.applyZoom(0)),
    ];
    this.zoomControls = createHtml("div.zoom-controls", buttons);
    this.element = createHtml("div.map", this.svgElement, this.tooltip);
    this.addEventListeners();
    new ResizeObserver(() => this.drawMap()).observe(this.element);
  }

  /** Create the circle and label of `frame`, each in a link. */
  createNode(frame) {
    const node = { frame, circle: createSvg("circle"), label: createSvg("text") };
    const attributes = {
      href: buildFragment({ frame: frame.id }),
      tabindex: -1,
      // A finger has no hover state, and the tooltip would cover the map while it scrolls.
      onpointerenter: (event) => event.pointerType !== "touch" && this.highlightNode(node),
      onpointerleave: () => this.highlightNode(null),
    };
    const circleAttributes = {
      class: getFrameCategory(frame).colourClass,
      "aria-label": frame.name,
      onfocus: () => this.highlightNode(node),
      onblur: () => this.highlightNode(null),
      onkeydown: (event) => this.moveFocus(node, event),
    };
    node.link = createSvg("a", { ...attributes, ...circleAttributes }, node.circle);
    node.labelLink = createSvg("a", { ...attributes, "aria-hidden": true }, node.label);
    return node;
  }

  /** Return the node whose label or circle is nearest to the pointer `event`, within `MAX_TAP_DISTANCE`. */
  findTappedNode(event) {
    const { left, top } = this.svgElement.getBoundingClientRect();
    const point = { x: event.clientX - left, y: event.clientY - top };
    // Labels are drawn over circles, so they come first and win ties.
    const targets = [
      ...this.nodes
        .filter((node) => node.labelBox)
        .map((node) => [computeBoxDistance(point, node.labelBox), node]),
      ...this.nodes.map((node) => [
        Math.max(0, Math.hypot(node.x - point.x, node.y - point.y) - node.radius),
        node,
      ]),
    ];
    const [[distance, node]] = targets.sort((first, second) => first[0] - second[0]);
    return distance <= MAX_TAP_DISTANCE ? node : null;
  }

  /** Add the listeners for panning, zooming and tapping. */
  addEventListeners() {
    const getOffsetFromCentre = (event) => {
      const box = this.svgElement.getBoundingClientRect();
      return [event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2];
    };
    let [downEvent, lastDragEvent] = [null, null];
    populateElement(
      this.svgElement,
      {
        onpointerdown: (event) => ([downEvent, lastDragEvent] = [event, null]),
        onpointermove: (event) => {
          if (!downEvent || !event.buttons || !event.isPrimary || this.view.zoom === 1) return;
          const { clientX, clientY } = lastDragEvent ?? downEvent;
          const [x, y] = [event.clientX - clientX, event.clientY - clientY];
          if (!lastDragEvent && Math.hypot(x, y) < MIN_DRAG_DISTANCE) return;
          this.view.x -= x / this.scale[0];
          this.view.y -= y / this.scale[1];
          lastDragEvent = event;
          this.drawMap();
        },
        ondragstart: (event) => event.preventDefault(),
        onclick: (event) => {
          if (!event.detail || !downEvent) return; // activated from the keyboard
          const isTap = downEvent.pointerType === "touch";
          if (lastDragEvent || isTap) event.preventDefault();
          // Browsers move a tap's click to any nearby link, so use the position of the pointerdown event.
          const node = isTap && !lastDragEvent && this.findTappedNode(downEvent);
          if (node) location.hash = node.link.getAttribute("href");
        },
        ondblclick: (event) => this.applyZoom(2, getOffsetFromCentre(event)),
        onwheel: (event) => {
          if (!event.ctrlKey && !event.metaKey) return; // without a modifier key, the wheel scrolls the page
          event.preventDefault();
          this.applyZoom(Math.exp(-clampValue(event.deltaY, -40, 40) / 100), getOffsetFromCentre(event));
        },
      },
      [],
    );
  }

  /** Multiply the zoom by `factor`, around the point at pixel offset [x, y] from the centre. */
  applyZoom(factor, [x, y] = [0, 0]) {
    const zoom = clampValue(this.view.zoom * factor, 1, MAX_ZOOM);
    const shift = 1 - this.view.zoom / zoom;
    Object.assign(this.view, {
      zoom,
      x: this.view.x + (x / this.scale[0]) * shift,
      y: this.view.y + (y / this.scale[1]) * shift,
    });
    this.drawMap();
  }

  /** Position the circles, edges and labels for the current view. */
  drawMap() {
    const { width, height } = this.svgElement.getBoundingClientRect();
    if (!width) return;
    const { view, nodes } = this;
    const halfExtent = 0.5 / view.zoom;
    [view.x, view.y] = [
      clampValue(view.x, halfExtent, 1 - halfExtent),
      clampValue(view.y, halfExtent, 1 - halfExtent),
    ];
    this.size = { width, height };
    this.scale = [(width - 2 * MAP_MARGIN) * view.zoom, (height - 2 * MAP_MARGIN) * view.zoom];
    this.element.classList.toggle("zoomed", view.zoom > 1);
    // The circles cover about 1/14 of the map area, independent of the node count.
    const area = (width * height) / 14 / Math.PI / sumCounts(nodes.map((node) => node.frame.count));
    const radiusScale = Math.min(Math.sqrt(area * view.zoom), 24 / Math.sqrt(nodes[0].frame.count));
    if (String(this.scale) !== this.layoutScaleKey) this.layoutNodes(radiusScale);
    for (const node of nodes) {
      node.x = width / 2 + node.layoutPosition[0] - view.x * this.scale[0];
      node.y = height / 2 + node.layoutPosition[1] - view.y * this.scale[1];
      populateElement(node.circle, { cx: node.x, cy: node.y, r: node.radius }, []);
    }
    for (const { from, to, line } of this.edges)
      populateElement(line, { x1: from.x, y1: from.y, x2: to.x, y2: to.y }, []);
    this.layoutLabels();
  }

  /** Set each node's radius from `radiusScale` and its position, then separate overlapping circles. */
  layoutNodes(radiusScale) {
    const { nodes, scale } = this;
    for (const node of nodes) {
      node.radius = Math.max(2.5, radiusScale * Math.sqrt(node.frame.count));
      node.layoutPosition = node.frame.position.map((value, axis) => value * scale[axis]);
    }
    const gap = Math.min(18, (scale[0] * scale[1]) / nodes.length / 900);
    for (let iteration = 0; iteration < 12; iteration++) {
      for (let i = 1; i < nodes.length; i++) {
        for (let j = 0; j < i; j++)
          separatePoints(
            nodes[i].layoutPosition,
            nodes[j].layoutPosition,
            nodes[i].radius + nodes[j].radius + gap,
          );
      }
    }
    this.layoutScaleKey = String(scale);
  }

  /** Position labels greedily by descending frame count; omit those with no free position at this zoom. */
  layoutLabels() {
    const { width, height } = this.size;
    const visibleNodes = this.nodes.filter(({ x, y }) => x > 0 && x < width && y > 0 && y < height);
    const isSparse = (width * height) / visibleNodes.length > 12000;
    const createBox = (x, y, halfWidth, halfHeight) => ({
      x,
      y,
      left: x - halfWidth,
      right: x + halfWidth,
      top: y - halfHeight,
      bottom: y + halfHeight,
    });
    const circles = visibleNodes.map(({ x, y, radius }) => createBox(x, y, 0.8 * radius, 0.8 * radius));
    const labelledNodes = [];
    const textContext = new OffscreenCanvas(1, 1).getContext("2d");
    textContext.font = getComputedStyle(this.svgElement).font;
    for (const node of this.nodes) [node.label.textContent, node.labelBox] = ["", null];
    // No label covers the centre of a labelled circle, so a click on either opens the frame that it names.
    const isFree = (box) =>
      box.left > 0 &&
      box.right < width &&
      box.top > 0 &&
      box.bottom < height &&
      labelledNodes.every((other) => !hasOverlap(box, other.labelBox) && computeBoxDistance(other, box) > 2);
    const createLabelBoxes = (node, name) => {
      const characters = Array.from(name);
      const text = characters.length > 28 ? `${characters.slice(0, 27).join("")}…` : name;
      const halfWidth = textContext.measureText(text).width / 2 + 2;
      const [offsetX, offsetY] = [node.radius + halfWidth + 2, node.radius + 9];
      const edgeCorrection = clampValue(node.x, halfWidth + 6, width - halfWidth - 6) - node.x;
      return [
        [edgeCorrection, offsetY],
        [edgeCorrection, -offsetY],
        [offsetX, 0],
        [-offsetX, 0],
      ].map(([x, y]) => ({ text, ...createBox(node.x + x, node.y + y, halfWidth + (isSparse ? 0 : 3), 8) }));
    };
    for (const node of visibleNodes) {
      if (labelledNodes.some((other) => computeBoxDistance(node, other.labelBox) <= 2)) continue;
      const shortName = node.frame.name.split("/")[0];
      const candidateBoxes = (isSparse ? [node.frame.name, shortName] : [shortName])
        .flatMap((name) => createLabelBoxes(node, name))
        .filter(isFree);
      const overlapCounts = candidateBoxes.map(
        (box) => circles.filter((circle) => hasOverlap(box, circle)).length,
      );
      const minOverlapCount = Math.min(...overlapCounts);
      const maxOverlapCount = labelledNodes.length < PRIORITY_LABEL_COUNT ? circles.length : 1;
      if (minOverlapCount > maxOverlapCount) continue;
      const box = (node.labelBox = candidateBoxes[overlapCounts.indexOf(minOverlapCount)]);
      labelledNodes.push(node);
      populateElement(node.label, { x: box.x, y: box.y + 4 }, [box.text]);
    }
  }

  /** Highlight `node` and its neighbours and show its tooltip; null clears the highlight. */
  highlightNode(node) {
    const highlightedIds = new Set(node ? [node.frame.id, ...getKeys(node.frame.nearest)] : []);
    this.svgElement.classList.toggle("has-highlight", Boolean(node));
    for (const { frame, link, labelLink } of this.nodes) {
      for (const part of [link, labelLink])
        part.classList.toggle("highlighted", highlightedIds.has(frame.id));
    }
    for (const { from, line } of this.edges) line.classList.toggle("highlighted", from === node);
    this.tooltip.replaceChildren(...(node ? [renderFrameTile(node.frame)] : []));
    if (!node) return;
    // Use the opposite corner, so that the tooltip does not cover the node's neighbours.
    const { width, height } = this.size;
    this.tooltip.style.cssText = `${node.y > height / 2 ? "top" : "bottom"}: 0; ${node.x > width / 2 ? "left" : "right"}: 0`;
  }

  /** Focus the nearest node in the direction of the arrow key in `event`; the map is one tab stop. */
  moveFocus(node, event) {
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    if (!direction || event.altKey) return;
    event.preventDefault();
    const computeCost = (other) => {
      const [x, y] = [other.x - node.x, other.y - node.y];
      const projection = x * direction[0] + y * direction[1];
      return projection > 0 ? projection + 2 * Math.abs(x * direction[1] + y * direction[0]) : Infinity;
    };
    const nextNode = this.nodes.reduce(
      (best, other) => (computeCost(other) < computeCost(best) ? other : best),
      node,
    );
    [node.link.tabIndex, nextNode.link.tabIndex] = [-1, 0];
    [this.view.x, this.view.y] = nextNode.frame.position;
    this.drawMap();
    nextNode.link.focus({ preventScroll: true });
  }
}

/** Render the map of the frames that have a position, with its legend, or return false if there are fewer than two. */
function renderMapCard() {
  const frames = data.frames.filter((frame) => frame.position);
  if (frames.length < 2) return false;
  const legend = createHtml(
    "ul.legend",
    FRAME_CATEGORIES.map((category) => createHtml(`li.${category.colourClass}`, category.label)),
  );
  const truncationNote =
    frames.length < data.frames.length ? `The ${formatNumber(frames.length)} commonest frames. ` : "";
  const note = createHtml(
    "small",
    `${truncationNote}Similar frames lie close together; area shows uses. Zoom in for more labels, then drag to move.`,
  );
  const map = new FrameMap(frames);
  return renderCard(
    "Map of frames",
    legend,
    map.element,
    createHtml("div.map-footer", note, map.zoomControls),
  );
}
