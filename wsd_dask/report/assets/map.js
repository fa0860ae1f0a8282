/** Move each label down until it covers none of those above it. */
function separate(labels) {
  const placed = [];
  for (const label of labels.toSorted((a, b) => a.offsetTop - b.offsetTop)) {
    const { left, right, top } = label.getBoundingClientRect();
    const above = placed.filter((box) => box.left < right && left < box.right);
    const overlap = Math.max(0, ...above.map((box) => box.bottom + 2 - top));
    label.style.marginTop = `${overlap}px`;
    placed.push(label.getBoundingClientRect());
  }
}

/** The lines as dots on a canvas. Those outside the concordance's filter are grey. */
class SenseMap {
  static MARGIN = 10;
  static REACH = 14;

  #canvas = byId("map");
  #word = null;
  #shown = [];
  #size = { width: 0, height: 0 };
  #frame = 0;

  constructor({ onChoose }) {
    const canvas = this.#canvas;
    canvas.addEventListener("pointermove", (event) => this.#point(this.#nearest(event)));
    canvas.addEventListener("pointerleave", () => this.#point(null));
    canvas.addEventListener("click", (event) => {
      const line = this.#nearest(event);
      if (line) onChoose(line);
    });
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#drawSoon();
    }).observe(canvas);
  }

  show(word, shown) {
    this.#word = word;
    this.#shown = shown;
    const [first] = word.lines;
    byId("map-panel").hidden = word.lines.every(({ x, y }) => x === first.x && y === first.y);
    this.#point(null);
    this.#drawSoon();
  }

  #place({ x, y }) {
    const { width, height } = this.#size;
    const margin = SenseMap.MARGIN;
    return [margin + x * (width - 2 * margin), margin + (1 - y) * (height - 2 * margin)];
  }

  #nearest({ offsetX, offsetY }) {
    let [nearest, least] = [null, SenseMap.REACH ** 2];
    for (const line of this.#shown) {
      const [x, y] = this.#place(line);
      const distance = (x - offsetX) ** 2 + (y - offsetY) ** 2;
      if (distance < least) [nearest, least] = [line, distance];
    }
    return nearest;
  }

  #point(line) {
    const [ring, tip] = [byId("map-ring"), byId("map-tip")];
    ring.hidden = tip.hidden = !line;
    this.#canvas.style.cursor = line ? "pointer" : "";
    if (!line) return;
    const [x, y] = this.#place(line);
    styled(ring, { left: `${x}px`, top: `${y}px` });
    tip.classList.toggle("low", line.y > 0.5);
    tip.replaceChildren(...describe(this.#word, line));
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    if (this.#word) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { lines, groups, groupOf } = this.#word;
    this.#canvas.width = this.#size.width * devicePixelRatio;
    this.#canvas.height = this.#size.height * devicePixelRatio;
    const context = this.#canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);

    const radiusAmong = (all) => clamp(130 / Math.sqrt(all.length), 0.7, 3.5);
    const paint = (points, radius, colour, alpha) => {
      Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
      for (const line of points) {
        const [x, y] = this.#place(line);
        if (radius < 1.5) {
          // At this size a square looks the same, and is much quicker to draw.
          context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        } else {
          context.beginPath();
          context.arc(x, y, radius, 0, 2 * Math.PI);
          context.fill();
        }
      }
    };
    if (this.#shown.length < lines.length) paint(lines, radiusAmong(lines), "#e6e4de", 1);
    const labels = groups.flatMap((group) => {
      const points = this.#shown.filter((line) => groupOf[line.sense] === group);
      paint(points, radiusAmong(this.#shown), colourOf(group.first), 0.6);
      return points.length ? [this.#label(group, points)] : [];
    });
    byId("map-labels").replaceChildren(...labels);
    separate(labels);
  }

  /** Names on the map itself, so that nobody has to tell senses by colour alone. */
  #label(group, points) {
    const median = (axis) =>
      new Float32Array(points.map((p) => p[axis])).sort()[points.length >> 1];
    const centre = { x: median("x"), y: median("y") };
    const [x, y] = this.#place(centre);
    return styled(span("", dot(group.first), group.name), {
      left: `${x}px`,
      top: `${y}px`,
      translate: `${-100 * centre.x}% -50%`,
    });
  }
}
