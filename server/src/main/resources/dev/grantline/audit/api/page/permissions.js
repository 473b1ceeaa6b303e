// Permissions as tables.
import { address } from './address.js';
import { now } from './api.js';
import { h } from './dom.js';
import { clusterOf, grants, listing, pill, reference, row, time } from './parts.js';
import { count } from './words.js';

const DAY = 86_400_000;

export const TONES = { Refused: 'bad', Unused: 'plain', Used: 'good' };

/** Edges of the map: permissions, and those that references lack. */
export function edges(title, list, none) {
  const { at } = list.terms;
  const references = ({ cluster, from, state, references: total }) =>
    total > 0 && h('a', {
      href: address(state === 'Used' ? 'timeline' : 'object', { cluster, namespace: from.namespace, kind: from.kind, at }),
    }, count(total, 'reference'));
  return listing(title, list, ['State', 'Permission', 'Concerns', 'Grants'],
    (it) => row(pill(it.state, TONES[it.state]), [reference(it), clusterOf(it)], references(it), grants(it, it.grants)), none);
}

/** Nothing, unless some permission expires. */
export async function expiring(terms, log) {
  const list = await log.list('expiring', 5, 'expiring', terms);
  const urgency = (left) =>
    left < 0 ? pill('Overdue', 'bad') : left < DAY ? pill('Within a day', 'warn') : pill(`In ${count(Math.floor(left / DAY), 'day')}`, 'plain');
  return h('div', {}, list.items.length > 0 &&
    listing('Grants that expire', list, ['Due', 'Time', 'Permission', 'Grants'],
      (it) => row(urgency(Date.parse(it.expires) - now()), time(it.expires), [reference(it), clusterOf(it)], grants(it, it.grants))));
}
