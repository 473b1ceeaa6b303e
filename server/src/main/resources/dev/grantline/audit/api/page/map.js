import { address, amended, pick } from './address.js';
import { ask } from './api.js';
import { REFERRING, choice, field, form, instant } from './controls.js';
import { h, svg } from './dom.js';
import { caveats, csv, empty, grants, pagedTable, panel, pill, reference, row } from './parts.js';
import { count, number, path } from './words.js';

export const title = 'Map';
export const lead = 'Namespaces, and the permissions between them. Choose a namespace to see only its own.';
export const shares = ['cluster', 'namespace', 'at'];

const LISTED = 100;
const PER_SIDE = 16;
const [WIDTH, BOX, TOP, LETTERS] = [1100, 200, 34, 23];
const TONES = { Used: 'good', Unused: 'plain', Refused: 'bad' };

export const controls = (terms) =>
  form([
    field('Cluster', 'cluster', terms.cluster, 'all'),
    field('Namespace', 'namespace', terms.namespace, 'all'),
    choice('Kind', 'kind', terms.kind, REFERRING, 'all'),
    instant(terms.at),
  ], { extras: terms.at && h('a', { class: 'button', href: amended({ at: '' }) }, 'Now') });

/** One line for each pair of namespaces and state, until either side is full. */
function bundle(edges) {
  const [left, right, lines] = [new Map(), new Map(), new Map()];
  const fits = (side, name) => side.has(name) || side.size < PER_SIDE;
  let whole = true;
  for (const edge of edges) {
    const [from, to] = [edge.from.namespace, edge.to.namespace];
    const id = JSON.stringify([from, to, edge.state]);
    if (!fits(left, from) || !fits(right, to)) {
      whole = false;
    } else if (lines.has(id)) {
      lines.get(id).edges.push(edge);
    } else {
      const line = { from, to, state: edge.state, edges: [edge] };
      lines.set(id, line);
      left.set(from, [...(left.get(from) ?? []), line]);
      right.set(to, [...(right.get(to) ?? []), line]);
    }
  }
  return { left, right, lines: [...lines.values()], whole };
}

function drawing({ left, right, lines }) {
  const rows = Math.max(left.size, right.size);
  const height = TOP + rows * (rows > 6 ? 46 : 64);
  // A box grows with its lines, as far as its side has room.
  const tall = (side, name) => Math.min((height - TOP) / side.size - 12, Math.max(34, 13 * (side.get(name).length + 1)));
  const centres = (names) =>
    new Map(names.map((name, i) => [name, TOP + ((i + 0.5) * (height - TOP)) / names.length]));
  // Each box goes opposite the middle of its lines' other ends, which undoes most crossings.
  function facing(side, others, otherEnd) {
    const middle = (name) => side.get(name).reduce((sum, line) => sum + others.get(line[otherEnd]), 0) / side.get(name).length;
    return centres([...side.keys()].sort().sort((a, b) => middle(a) - middle(b)));
  }
  const byLines = centres([...right.keys()].sort((a, b) => right.get(b).length - right.get(a).length));
  const owners = facing(right, facing(left, byLines, 'to'), 'from');
  const referrers = facing(left, owners, 'to');

  function port(line, side, name, otherEnd) {
    const siblings = side.get(name);
    const turn = [...siblings].sort((a, b) => otherEnd(a) - otherEnd(b)).indexOf(line);
    return ((turn + 1) / (siblings.length + 1) - 0.5) * tall(side, name);
  }
  function curve(line) {
    const y1 = referrers.get(line.from) + port(line, left, line.from, (it) => owners.get(it.to));
    const y2 = owners.get(line.to) + port(line, right, line.to, (it) => referrers.get(it.from));
    const references = line.edges.reduce((sum, edge) => sum + edge.references, 0);
    const told = line.edges.map((edge) =>
      `${edge.state}: ${edge.from.kind} in ${path(edge.from)} → ${edge.to.kind} in ${path(edge.to)} (${edge.cluster})`);
    return svg('path', {
      class: `line ${line.state}`,
      d: `M${BOX + 4} ${y1}C${WIDTH / 2} ${y1} ${WIDTH / 2} ${y2} ${WIDTH - BOX - 12} ${y2}`,
      'stroke-width': Math.min(6, 1.75 + Math.log10(1 + references) * 1.5),
      'marker-end': `url(#${line.state})`,
    }, svg('title', {}, told.join('\n')));
  }
  const curves = new Map(lines.map((line) => [line, curve(line)]));
  const stress = (own) => () => curves.forEach((it, line) => it.classList.toggle('faint', !own.includes(line)));
  const boxes = (side, places, x) => [...places].map(([name, y]) =>
    svg('a', {
      href: amended({ namespace: name }),
      class: 'box',
      onfocus: stress(side.get(name)), onpointerenter: stress(side.get(name)),
      onblur: stress(lines), onpointerleave: stress(lines),
    },
    svg('title', {}, name),
    svg('rect', { x, y: y - tall(side, name) / 2, width: BOX - 2, height: tall(side, name), rx: 8 }),
    svg('text', { x: x + 14, y }, name.length > LETTERS ? `${name.slice(0, LETTERS - 1)}…` : name)));

  return svg('svg', { class: 'map', viewBox: `0 0 ${WIDTH} ${height}`, role: 'group', 'aria-label': 'Namespaces' },
    Object.keys(TONES).map((state) =>
      svg('marker', { id: state, class: state, markerUnits: 'userSpaceOnUse', markerWidth: 10, markerHeight: 10, refX: 1, refY: 5 },
        svg('path', { d: state === 'Refused' ? 'M2 1.5l7 7m0-7l-7 7' : 'M0 0l10 5l-10 5z' }))),
    svg('text', { class: 'side', x: 1, y: 16 }, 'Objects in'),
    svg('text', { class: 'side', x: WIDTH - BOX + 1, y: 16 }, 'refer to objects in'),
    [...curves.values()].reverse(),
    boxes(left, referrers, 1),
    boxes(right, owners, WIDTH - BOX + 1));
}

const key = (state) =>
  h('span', { class: 'key' },
    svg('svg', { width: 28, height: 6 }, svg('path', { class: `line ${state}`, d: 'M2 3h24', 'stroke-width': 2.5 })),
    state.toLowerCase());

export async function load(given, signal) {
  const terms = pick(given, 'cluster', 'namespace', 'kind', 'at');
  const answer = await ask('map', { ...terms, limit: LISTED }, signal);
  if (!answer.items.length) {
    return [caveats(answer), h('div', { class: 'panel' }, empty('No permission and no refusal on record.', 'Try another time, or fewer filters.'))];
  }
  const bundled = bundle(answer.items);
  const references = (edge) =>
    edge.references
      ? h('a', {
          href: address(edge.state === 'Used' ? 'timeline' : 'object',
            { cluster: edge.cluster, namespace: edge.from.namespace, kind: edge.from.kind, at: terms.at }),
        }, count(edge.references, 'reference'))
      : h('span', { class: 'muted' }, number(0));
  return [
    caveats(answer),
    panel('Namespaces', Object.keys(TONES).map(key),
      h('div', { class: 'scroll' }, drawing(bundled)),
      (answer.next || !bundled.whole) &&
        h('p', { class: 'panel-foot muted' }, 'This is a part of the map: refusals first, then the most used. Narrow it by namespace or cluster.')),
    panel('Permissions', csv('map', terms),
      pagedTable('map', { ...terms, limit: LISTED }, answer, ['State', 'Permission', 'Cluster', 'Concerns', 'Grants'],
        (edge) => row(pill(edge.state, TONES[edge.state]), reference(edge), edge.cluster, references(edge), grants(edge.grants)))),
  ];
}
