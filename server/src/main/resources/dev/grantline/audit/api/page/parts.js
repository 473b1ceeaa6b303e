// What several views are made of.
import { address } from './address.js';
import { ask, download } from './api.js';
import { h, swap } from './dom.js';
import { count, path, stamp } from './words.js';

const GAPS_LISTED = 3;

export const pill = (text, tone) => h('span', { class: `pill ${tone}` }, text);

export const time = (instant) => h('time', { datetime: instant, title: instant }, stamp(instant));

/** The time of a change. One that a snapshot found has a range, which has no start before the first. */
export function when(instant, notBefore) {
  if (!notBefore) return time(instant);
  return Date.parse(notBefore) ? ['between ', time(notBefore), ' and ', time(instant)] : ['before ', time(instant)];
}

export const cautions = (lines) => lines.map((line) => h('p', { class: 'notice' }, line));

export const empty = (title, advice) =>
  h('div', { class: 'empty' }, h('strong', {}, title), advice && h('p', {}, advice));

export const panel = (title, extras, ...body) =>
  h('section', { class: 'panel' },
    h('div', { class: 'panel-head' }, h('h2', {}, title), h('div', { class: 'extras' }, extras)),
    body);

/** An object, as a link to its explanation, or a kind in a namespace. */
export function end(it, cluster, at) {
  const words = [h('span', { class: 'kind' }, it.name ? it.kind : `${it.kind} in`), ' ', h('bdi', {}, path(it))];
  const terms = { cluster, namespace: it.namespace, object: `${it.kind}/${it.name}`, at };
  return it.name
    ? h('a', { class: 'end', href: address('object', terms) }, words)
    : h('span', { class: 'end' }, words);
}

export const reference = (item, cluster = item.cluster, at) =>
  h('span', { class: 'reference' },
    end(item.from, cluster, at), h('span', { class: 'arrow' }, ' → '), end(item.to, cluster, at));

export const grants = (names) => names.map((name) => [h('bdi', { class: 'tag' }, name), ' ']);

/** Who changed a grant. A hint is what the grant says of itself, and never stands in for that. */
export const actor = ({ actor: who, hint }) =>
  h('span', { class: 'actor' },
    who
      ? h('bdi', { title: `${who.verb}; groups: ${who.groups.join(', ')}` }, who.user)
      : h('em', {}, 'unknown'),
    who?.impersonatedBy && [' (impersonated by ', h('bdi', {}, who.impersonatedBy), ')'],
    hint && h('small', {}, ' (hint: ', h('bdi', {}, hint), ')'));

export const row = (...cells) => h('tr', {}, cells.map((cell) => h('td', {}, cell)));

export const table = (header, body) =>
  h('div', { class: 'scroll' },
    h('table', {}, h('thead', {}, h('tr', {}, header.map((name) => h('th', { scope: 'col' }, name)))), body));

/** What an answer cannot speak for. */
export function caveats({ gaps, notes }) {
  const listed = gaps.slice(-GAPS_LISTED).map((gap) =>
    h('li', {}, h('bdi', {}, gap.cluster), ` ${gap.reason} ${gap.to ? 'from' : 'since'} `, time(gap.from),
      gap.to && [' to ', time(gap.to)]));
  const warnings = notes.filter((note) => note.startsWith('Warning: '));
  return [
    gaps.length > 0 && h('div', { class: 'notice gaps' },
      h('strong', {}, `This answer touches ${count(gaps.length, 'gap')}.`),
      ' Changes in a gap may be missing.',
      h('ul', {}, listed, gaps.length > GAPS_LISTED && h('li', {}, 'and earlier ones'))),
    warnings.map((note) => h('p', { class: 'notice' }, note)),
  ];
}

/** A button whose work may fail, and that then says why beside it. */
function action(label, work) {
  const trouble = h('small', { class: 'trouble', role: 'status' });
  let busy = false;
  async function onclick({ target }) {
    if (busy) return;
    busy = true;
    target.setAttribute('aria-busy', true);
    trouble.textContent = await work().then(() => '', (failure) => failure.message);
    target.removeAttribute('aria-busy');
    busy = false;
  }
  return [h('button', { type: 'button', onclick }, label), trouble];
}

export const csv = (route, terms) => action('Download CSV', () => download(route, terms));

/** A button that fetches an answer's next page, for as long as there is one. */
export function more(route, terms, first, add) {
  let cursor = first.next;
  const footer = h('div', { class: 'panel-foot' }, action('Show more', async () => {
    const page = await ask(route, { ...terms, cursor });
    add(page.items);
    cursor = page.next;
    if (!cursor) swap(footer, h('span', { tabindex: -1, class: 'muted' }, 'That is all.'));
  }));
  return cursor && footer;
}

export function pagedTable(route, terms, first, header, rowOf) {
  const body = h('tbody', {}, first.items.map(rowOf));
  return [table(header, body), more(route, terms, first, (items) => body.append(...items.map(rowOf)))];
}

/** The first rows of a list that came whole. */
export function cappedTable(header, items, rowOf) {
  const most = 200;
  return [
    table(header, h('tbody', {}, items.slice(0, most).map(rowOf))),
    items.length > most && h('p', { class: 'panel-foot muted' }, `and ${count(items.length - most, 'more row')}`),
  ];
}

/** YAML to copy. Browsers give the clipboard only to HTTPS and loopback, so it is selected too. */
export function manifest(title, advice, yaml) {
  const code = h('pre', { tabindex: 0 }, yaml);
  const said = h('small', { role: 'status' });
  async function onclick() {
    try {
      await navigator.clipboard.writeText(yaml);
      said.textContent = 'Copied';
    } catch {
      getSelection().selectAllChildren(code);
      said.textContent = 'Selected. Copy it with the keyboard.';
    }
  }
  return panel(title, [said, h('button', { type: 'button', class: 'primary', onclick }, 'Copy')],
    h('p', { class: 'advice' }, advice), code);
}
