// What several views are made of.
import { address, query } from './address.js';
import { download } from './api.js';
import { h, part, swap } from './dom.js';
import { KINDS, path, stamp } from './words.js';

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

/** An answer without items. If it touches a gap, it does not mean that there were none. */
export const nothing = ({ gaps }, title, advice) =>
  gaps.length
    ? h('div', { class: 'empty unwatched' }, h('strong', {}, title), h('p', {}, 'Some of this time was not watched, so the log cannot rule it out.'))
    : empty(title, advice);

export function failed({ status, message }) {
  const title = { 400: 'That cannot be asked', 403: 'That is not yours to see', 404: 'Not in the log' }[status];
  return h('div', { class: 'panel empty failure', role: 'alert' },
    h('strong', {}, title ?? 'No answer'), h('p', {}, message, !title && ' The page keeps trying.'));
}

export const panel = (title, extras, ...body) =>
  h('section', { class: 'panel' },
    h('div', { class: 'panel-head' }, h('h2', {}, title), h('div', { class: 'extras' }, extras)),
    body);

export const namespaceLink = (namespace, cluster) =>
  h('a', { class: 'end', href: address('namespace', { cluster, namespace }) }, h('bdi', {}, namespace));

/** A link to an object's explanation. A reference may name a kind that Grantline cannot explain. */
export function objectLink(it, cluster, at) {
  const words = [h('span', { class: 'kind' }, it.kind), ' ', h('bdi', {}, path(it))];
  const terms = { cluster, namespace: it.namespace, object: `${it.kind}/${it.name}`, at };
  return [...KINDS, 'ReferenceGrant'].includes(it.kind)
    ? h('a', { class: 'end', href: address('object', terms) }, words)
    : h('span', { class: 'end' }, words);
}

/** One end of a reference or a permission: an object, or a kind in a namespace. */
export const end = (it, cluster, at) =>
  it.name
    ? objectLink(it, cluster, at)
    : h('span', { class: 'end' }, h('span', { class: 'kind' }, `${it.kind} in`), ' ', namespaceLink(it.namespace, cluster));

export const reference = (item, cluster = item.cluster, at) =>
  h('span', { class: 'reference' },
    end(item.from, cluster, at), h('span', { class: 'arrow' }, ' → '), end(item.to, cluster, at),
    !item.from.name && item.to.name && h('small', {}, ' (this object only)'));

/** The grants behind a permission. They are in the namespace that it leads to. */
export const grants = ({ cluster, to }, names) =>
  names.map((name) => [
    h('a', { class: 'tag', href: address('object', { cluster, namespace: to.namespace, object: `ReferenceGrant/${name}` }) },
      h('bdi', {}, name)),
    ' ',
  ]);

/** Who changed a grant. A hint is what the grant says of itself, and never stands in for that. */
export const actor = ({ actor: who, hint }) =>
  h('span', { class: 'actor' },
    who
      ? h('bdi', { title: `${who.verb}; groups: ${who.groups.join(', ')}` }, who.user)
      : h('em', {}, 'unknown'),
    who?.impersonatedBy && [' (impersonated by ', h('bdi', {}, who.impersonatedBy), ')'],
    hint && h('small', {}, ' (hint: ', h('bdi', {}, hint), ')'));

export const clusterOf = (item) => h('small', {}, h('bdi', {}, item.cluster));

export const facts = (pairs) =>
  h('dl', { class: 'facts' }, Object.entries(pairs).map(([label, value]) => h('div', {}, h('dt', {}, label), h('dd', {}, value))));

export const row = (...cells) => h('tr', {}, cells.map((cell) => h('td', {}, cell)));

export const table = (header, rows) =>
  h('table', { class: 'rows' },
    h('thead', {}, h('tr', {}, header.map((name) => h('th', { scope: 'col' }, name)))), h('tbody', {}, rows));

/** A list from a Reading, as a table. */
export const rows = (list, header, rowOf) => [table(header, list.items.map(rowOf)), list.more];

/** The same in a panel, with its download. `none` is what to say if it is empty. */
export const listing = (title, list, header, rowOf, none) =>
  panel(title, csv(list), list.items.length ? rows(list, header, rowOf) : nothing(list, none));

const say = (text) => swap(part('#said'), text);

export function downloadButton(label, file, route, terms) {
  async function onclick({ target }) {
    say('Preparing the download…');
    const outcome = await download(file, route, terms).then(() => '', (failure) => `The download failed. ${failure.message}`);
    if (target.isConnected || !outcome) say(outcome);
  }
  return h('button', { type: 'button', 'data-download': `${route}?${query(terms)}`, onclick }, label);
}

/** The whole of an answer, with its gaps. An empty one is evidence too. */
export const csv = ({ route, terms }) =>
  downloadButton('Download CSV', `grantline-${route}.csv`, route, { ...terms, format: 'csv-with-gaps' });

/** YAML to copy. Browsers give the clipboard only to HTTPS and loopback, so elsewhere it is selected. */
export function manifest(title, advice, yaml) {
  async function onclick({ target }) {
    const code = target.closest('.panel').querySelector('pre');
    try {
      await navigator.clipboard.writeText(code.textContent);
      say('Copied');
    } catch {
      getSelection().selectAllChildren(code);
      say('Selected. Copy it with the keyboard.');
    }
  }
  return panel(title, h('button', { type: 'button', class: 'primary', onclick }, 'Copy'),
    h('p', { class: 'advice' }, advice), h('pre', { tabindex: 0 }, yaml));
}
