// Who is signed in, and what they may see.
import { h } from './dom.js';
import { count } from './words.js';

const NAMED = 3;

/** For a caller whom the server has refused everything. */
export const withoutRights = (caller) => ({ user: caller?.user, fleet: false, clusters: [], namespaces: {} });

const namespacesOf = (caller) =>
  Object.entries(caller.namespaces).flatMap(([cluster, names]) => names.map((name) => [cluster, name]));

const seesAll = (caller, cluster) => caller.fleet || caller.clusters.includes(cluster);

/** Without a cluster, whether it is seen in any. */
export const sees = (caller, namespace, cluster) =>
  (cluster ? seesAll(caller, cluster) : caller.fleet || caller.clusters.length > 0) ||
  namespacesOf(caller).some(([home, name]) => name === namespace && (!cluster || home === cluster));

/** What a caller could see before and cannot now, in words. Empty if that is nothing. */
export function lostRights(before, after) {
  const lost = [
    before.fleet && !after.fleet && 'the whole fleet',
    ...before.clusters.map((cluster) => !seesAll(after, cluster) && `the whole of ${cluster}`),
    ...namespacesOf(before).map(([cluster, name]) => !sees(after, name, cluster) && `the namespace ${name}`),
  ].filter(Boolean);
  return lost.slice(0, NAMED).join(', ') + (lost.length > NAMED ? ` and ${lost.length - NAMED} more` : '');
}

export function badge(caller) {
  const names = namespacesOf(caller).map(([, name]) => name);
  const scope = [caller.fleet && 'the whole fleet', ...caller.clusters, names.length && count(names.length, 'namespace')];
  return h('span', { title: [caller.user, ...names].join('\n') },
    h('bdi', {}, caller.user), h('small', {}, `sees ${scope.filter(Boolean).join(', ') || 'nothing'}`));
}
