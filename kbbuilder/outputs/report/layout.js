// Places a few dozen nodes, the same way every time. Each has a `width` and a `height`, and gets an `x` and a `y`,
// and `isTop` if its edges all come from below, so that its name is better above it.
function layOut(nodes, links, width, height) {
  const pairs = pairsOf(nodes, links);
  let best;
  for (let seed = 1; seed <= 6; seed++) {
    const attempt = leastStress(nodes.length, pairs, seed);
    if (!best || attempt.stress < best.stress) best = attempt;
  }
  fit(nodes, best.points, width, height);
  for (const node of nodes) node.isTop = links.every((ends) => !ends.includes(node) || ends.some((end) => end.y > node.y + 20));
  separate(nodes, width, height);
}

// One node in the middle and the others on an ellipse, in their order.
function encircle(centre, others, width, height) {
  Object.assign(centre, { x: width / 2, y: height / 2, isTop: false });
  const size = Math.min(1, 0.8 + others.length / 25);
  others.forEach((node, place) => {
    const angle = (2 * Math.PI * place) / others.length - 1.2;
    node.x = centre.x + size * (width / 2 - 60) * Math.cos(angle);
    node.y = centre.y + size * (height / 2 - 40) * Math.sin(angle);
    node.isTop = node.y < centre.y - 20;
  });
  separate(others, width, height);
}

// Every two nodes, with the steps between them. Those in different components are a little further than any others.
function pairsOf(nodes, links) {
  const steps = nodes.map((_, a) => nodes.map((_, b) => (a === b ? 0 : Infinity)));
  for (const [one, other] of links) {
    const a = nodes.indexOf(one), b = nodes.indexOf(other);
    steps[a][b] = steps[b][a] = 1;
  }
  for (const [via, onward] of steps.entries()) {
    for (const row of steps) row.forEach((known, b) => (row[b] = Math.min(known, row[via] + onward[b])));
  }
  const reach = steps.map((row) => Math.max(...row.filter(Number.isFinite)));
  return steps.flatMap((row, a) =>
    row.slice(0, a).map((apart, b) => ({ a, b, apart: (apart < Infinity ? apart : 1.5 + (reach[a] + reach[b]) / 2) ** 0.72 })),
  );
}

// Zheng, Pawar and Goodman's "Graph Drawing by Stochastic Gradient Descent".
function leastStress(count, pairs, seed) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const points = Array.from({ length: count }, () => ({ x: random(), y: random() }));
  const order = [...pairs];
  for (let rate = 30; rate > 0.01; rate *= 0.85) {
    order.forEach((pair, place) => {
      const other = Math.floor(random() * (place + 1));
      [order[place], order[other]] = [order[other], pair];
    });
    for (const { a, b, apart } of order) {
      const dx = points[a].x - points[b].x, dy = points[a].y - points[b].y, gap = Math.hypot(dx, dy) || 1e-6;
      const move = (Math.min(1, rate / apart ** 2) * (gap - apart)) / (2 * gap);
      points[a].x -= move * dx; points[a].y -= move * dy;
      points[b].x += move * dx; points[b].y += move * dy;
    }
  }
  const error = ({ a, b, apart }) => (Math.hypot(points[a].x - points[b].x, points[a].y - points[b].y) / apart - 1) ** 2;
  return { points, stress: pairs.reduce((sum, pair) => sum + error(pair), 0) };
}

// Turns the drawing to lie along its longest axis, and stretches it over the canvas.
function fit(nodes, points, width, height) {
  const mean = (value) => points.reduce((sum, point) => sum + value(point), 0) / points.length;
  const cx = mean((p) => p.x), cy = mean((p) => p.y);
  const angle = Math.atan2(2 * mean((p) => (p.x - cx) * (p.y - cy)), mean((p) => (p.x - cx) ** 2 - (p.y - cy) ** 2)) / 2;
  const cos = Math.cos(angle), sin = Math.sin(angle);
  const axes = [
    ["x", width, Math.min(150, width / 4), points.map((p) => p.x * cos + p.y * sin)],
    ["y", height, 80, points.map((p) => p.y * cos - p.x * sin)],
  ];
  for (const [axis, room, margin, values] of axes) {
    const low = Math.min(...values), high = Math.max(...values);
    const scale = Math.min(260, (room - margin) / (high - low || 1));
    nodes.forEach((node, place) => (node[axis] = room / 2 + (values[place] - (low + high) / 2) * scale));
  }
}

// Pushes overlapping nodes apart, along the axis where that takes least.
function separate(nodes, width, height) {
  const within = (value, size, room) => Math.max(size / 2, Math.min(room - size / 2, value));
  const middle = (node) => node.y + (node.isTop ? -9 : 9);
  for (let round = 0; round < 80; round++) {
    nodes.forEach((a, place) => {
      for (const b of nodes.slice(0, place)) {
        const x = (a.width + b.width) / 2 - Math.abs(a.x - b.x), y = (a.height + b.height) / 2 - Math.abs(middle(a) - middle(b));
        if (x <= 0 || y <= 0) continue;
        const axis = x < y ? "x" : "y", push = (Math.min(x, y) / 2) * ((x < y ? a.x < b.x : middle(a) < middle(b)) ? -1 : 1);
        a[axis] += push;
        b[axis] -= push;
      }
      a.x = within(a.x, a.width, width);
      a.y = within(a.y, a.height + 16, height);
    });
  }
}
