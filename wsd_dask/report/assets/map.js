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

/** The lines as dots on a canvas. Those outside the filters are grey. Dragging marks a region. */
class SenseMap {
  static MARGIN = 10;
  static REACH = 14;
  static LEAST_DRAG = 6;

  #canvas = byId("map");
  #word = null;
  #shown = [];
  #size = { width: 0, height: 0 };
  #frame = 0;
  #isInView = false;
  #region = null;
  #pressed = null; // where a click or a drag began

  constructor({ onLine, onRegion }) {
    const canvas = this.#canvas;
    canvas.onpointerdown = ({ offsetX, offsetY, pointerId, button }) => {
      if (button !== 0) return;
      this.#pressed = [offsetX, offsetY];
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = (event) => {
      const region = this.#dragged(event);
      if (region) this.#outline(region);
      this.#point(region ? null : this.#nearest(event));
    };
    canvas.onpointerup = (event) => {
      if (!this.#pressed) return;
      const [region, line] = [this.#dragged(event), this.#nearest(event)];
      if (region) onRegion(region);
      else if (line) onLine(line);
    };
    canvas.onlostpointercapture = () => {
      this.#pressed = null;
      this.#outline(this.#region);
    };
    canvas.onpointerleave = () => this.#point(null);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#drawSoon();
    }).observe(canvas);
    // Many dots take longer to draw than a search to run, so they wait until they can be seen.
    new IntersectionObserver(
      (changes) => {
        this.#isInView = changes.at(-1).isIntersecting;
        this.#drawSoon();
      },
      { threshold: 0.01, rootMargin: "-60px 0px 100px" },
    ).observe(canvas);
  }

  show(word, shown, region) {
    [this.#word, this.#shown, this.#region] = [word, shown, region];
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

  /** The region between the press and the pointer, unless that is just a click. */
  #dragged({ offsetX, offsetY }) {
    if (!this.#pressed) return null;
    const [fromX, fromY] = this.#pressed;
    if (Math.hypot(offsetX - fromX, offsetY - fromY) < SenseMap.LEAST_DRAG) return null;
    const { width, height } = this.#size;
    const share = (at, size) => clamp((at - SenseMap.MARGIN) / (size - 2 * SenseMap.MARGIN), 0, 1);
    const xs = [fromX, offsetX].map((x) => share(x, width));
    const ys = [fromY, offsetY].map((y) => 1 - share(y, height));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  #outline(region) {
    byId("map-region").hidden = !region;
    if (!region) return;
    const [left, bottom] = this.#place({ x: region[0], y: region[1] });
    const [right, top] = this.#place({ x: region[2], y: region[3] });
    const box = { left, top, width: right - left, height: bottom - top };
    for (const side in box) byId("map-region").style[side] = `${box[side]}px`;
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
    tip.replaceChildren(quotation(line, this.#word.lang), this.#word.caption(line));
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    if (this.#word && this.#isInView) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { lines, revision } = this.#word;
    const { groups, groupOf } = revision;
    this.#outline(this.#region);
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
    if (this.#shown.length < lines.length) paint(lines, radiusAmong(lines), GREY, 0.12);
    const labels = groups.flatMap((group) => {
      const points = this.#shown.filter((line) => groupOf[line.sense] === group);
      paint(points, radiusAmong(this.#shown), group.colour, 0.6);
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
    return styled(span("", dot(group.colour), group.name), {
      left: `${x}px`,
      top: `${y}px`,
      translate: `${-100 * centre.x}% -50%`,
    });
  }
}
