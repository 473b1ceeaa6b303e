// The permissions between namespaces as a matrix. The server groups namespaces until the whole fits.
import { amended, pick } from './address.js';
import { choice, field, form, instant } from './controls.js';
import { h } from './dom.js';
import { namespaceLink, nothing, panel } from './parts.js';
import { TONES, edges } from './permissions.js';
import { KINDS, count, number } from './words.js';

export const title = 'Map';
export const lead = 'Which namespaces may refer to which. Choose a cell to go down to its permissions, or a name to see that namespace.';
export const shares = ['cluster', 'namespace', 'at'];

const LISTED = 25;

/** Up to this many columns, there is room for words in the cells. */
const ROOMY = 6;
const STATES = Object.keys(TONES);

export const controls = (terms) =>
  form([
    field('Cluster', 'cluster', terms.cluster, 'all'),
    field('Namespace', 'namespace', terms.namespace, 'all'),
    choice('Kind', 'kind', terms.kind, KINDS, 'all'),
    instant(terms.at),
  ], {
    terms: (typed) => ({ ...typed, from: '', to: '' }),
    extras: terms.at && h('a', { class: 'button', href: amended({ at: '' }) }, 'Now'),
  });

const range = (group) => (group.namespaces > 1 ? `${group.first}..${group.last}` : group.first);

const label = (group) => range(group).replace('..', ' … ');

const mark = (state, text) => h('span', { class: 'mark' }, h('i', { class: state }), text);

function heading(group, side, cluster) {
  return h('th', { scope: side === 'from' ? 'row' : 'col', title: label(group) },
    group.namespaces > 1
      ? h('a', { class: 'end', href: amended({ [side]: range(group) }), title: count(group.namespaces, 'namespace') }, label(group))
      : namespaceLink(group.first, cluster));
}

function cell(it, isRoomy) {
  const present = STATES.filter((state) => it[state.toLowerCase()] > 0);
  const words = (state) => `${number(it[state.toLowerCase()])} ${state.toLowerCase()}`;
  const told = `${label(it.from)} to ${label(it.to)}: ${present.map(words).join(', ')}`;
  return h('a', { class: present[0], href: amended({ from: range(it.from), to: range(it.to) }), title: told, 'aria-label': told },
    present.map((state) => mark(state, isRoomy && words(state))));
}

function matrix(cells, cluster) {
  const columns = [...new Map(cells.map((it) => [it.to.first, it.to])).values()].sort((a, b) => (a.first < b.first ? -1 : 1));
  const isRoomy = columns.length <= ROOMY;
  const line = (own) =>
    h('tr', {}, heading(own[0].from, 'from', cluster), columns.map((column) =>
      h('td', {}, own.filter((it) => it.to.first === column.first).map((it) => cell(it, isRoomy)))));
  return h('div', { class: 'scroll' },
    h('table', { class: isRoomy ? 'matrix' : 'matrix dense' },
      h('thead', {}, h('tr', {},
        h('td', { class: 'corner' }, 'Objects in ↓ refer to objects in →'), columns.map((group) => heading(group, 'to', cluster)))),
      h('tbody', {}, [...Map.groupBy(cells, (it) => it.from.first).values()].map(line))));
}

export async function load(given, log) {
  const terms = pick(given, 'cluster', 'namespace', 'kind', 'at', 'state', 'from', 'to');
  const [cells, list] = await Promise.all([
    log.ask('matrix', { ...terms, limit: 10_000 }),
    log.list('permissions', LISTED, 'map', terms),
  ]);
  const side = (word) => terms[word] && ` ${word} ${terms[word].replace('..', ' … ')}`;
  const states = h('span', { class: 'segments' }, ['', ...STATES].map((state) =>
    h('a', { href: amended({ state }), 'aria-current': state === (terms.state ?? '') }, state ? mark(state, state) : 'All')));
  return [
    panel(['Namespaces', side('from'), side('to')],
      [states, (terms.from || terms.to) && h('a', { class: 'button', href: amended({ from: '', to: '' }) }, 'Whole map')],
      cells.items.length
        ? matrix(cells.items, terms.cluster)
        : nothing(cells, 'No permission and no refusal on record.', 'Try another time, or fewer filters.')),
    edges('Permissions', list, 'None on record.'),
  ];
}
