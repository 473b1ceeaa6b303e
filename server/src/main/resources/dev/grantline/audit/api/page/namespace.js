import { sees } from './account.js';
import { pick } from './address.js';
import { permissionChanges } from './changes.js';
import { field, form } from './controls.js';
import { h } from './dom.js';
import { clusterOf, downloadButton, empty, grants, listing, namespaceLink, panel, pill, reference, row, time } from './parts.js';
import { edges, expiring } from './permissions.js';

export const title = 'Namespace';
export const lead = 'Who may reach into one namespace, what it reaches, and how that came to be.';
export const shares = ['cluster', 'namespace'];

const LISTED = 10;
const REVIEWED = '90d';

const VERDICTS = {
  Safe: ['Safe to remove', 'good'],
  NeededLater: ['Needed later', 'warn'],
  Generated: ['Generated', 'plain'],
  TooYoung: ['Too young', 'plain'],
  NotWatched: ['Not watched', 'warn'],
};

export const controls = (terms) =>
  form([
    field('Cluster', 'cluster', terms.cluster, 'all'),
    field('Namespace', 'namespace', terms.namespace, '', true),
    field('Changes since', 'since', terms.since, '90d, or a date'),
    field('Until', 'until', terms.until, 'now'),
    field('Unused for', 'for', terms.for, 'now, or 30d'),
  ]);

function choose(caller) {
  const own = Object.entries(caller.namespaces).flatMap(([cluster, names]) =>
    names.map((name) => h('li', {}, namespaceLink(name, cluster), clusterOf({ cluster }))));
  return own.length
    ? panel('Your namespaces', [], h('ul', { class: 'feed' }, own))
    : h('div', { class: 'panel' }, empty('Name a namespace.', 'Type it above, search for it, or choose it on the map.'));
}

const unused = (list) =>
  listing(list.terms.for ? `Unused for ${list.terms.for}` : 'Unused now', list, ['Verdict', 'Permission', 'Why', 'Grants'],
    (it) => row(
      pill(...VERDICTS[it.verdict]),
      [reference(it), clusterOf(it)],
      [it.reason, it.lastUsed && h('small', {}, 'Last used no later than ', time(it.lastUsed))],
      grants(it, it.grants)),
    'No unused permission on record.');

const review = (terms) =>
  panel('Access review', downloadButton('Download review', `review-${terms.namespace}.zip`, 'review', { ...terms, format: 'zip' }),
    h('p', { class: 'advice' },
      `For an auditor: who had access, what changed and every gap, since ${terms.since} and until ${terms.until || 'now'}, as HTML, CSV and JSON. It is not signed. `,
      h('code', {}, 'grantline audit report'), ' writes a signed one.'));

export async function load(given, log) {
  if (!given.namespace) return choose(log.caller);
  const terms = pick(given, 'cluster', 'namespace');
  const period = { ...terms, ...pick(given, 'since', 'until') };
  const [inward, outward, expiries, changes, removable] = await Promise.all([
    log.list('in', LISTED, 'map', { ...terms, to: terms.namespace }),
    log.list('out', LISTED, 'map', { ...terms, from: terms.namespace }),
    expiring(terms, log),
    permissionChanges(period, log),
    // Without the wait, the moment since the last heartbeat would make every verdict "Not watched".
    log.list('unused', LISTED, 'unused', { ...terms, for: given.for }, { waits: true }),
  ]);
  return [
    edges(`Who may reach into ${terms.namespace}`, inward, 'Nobody on record.'),
    edges(`What ${terms.namespace} reaches`, outward, 'Nothing on record.'),
    expiries,
    unused(removable),
    changes,
    sees(log.caller, terms.namespace, terms.cluster) && review({ ...period, since: given.since || REVIEWED }),
  ];
}
