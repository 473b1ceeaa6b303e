// Changes to access and to permissions as tables, the newest first.
import { address } from './address.js';
import { h } from './dom.js';
import { actor, clusterOf, listing, pill, reference, row, when } from './parts.js';
import { count } from './words.js';

const LISTED = 15;
const TONES = { Granted: 'good', Revoked: 'bad', Denied: 'warn', Ended: 'plain', Opened: 'good', Closed: 'bad' };

const change = (it, cause) =>
  row(
    [when(it.time, it.notBefore), clusterOf(it)],
    pill(it.change, TONES[it.change]),
    [reference(it), it.accesses > 0 && h('small', {}, count(it.accesses, 'access', 'accesses'))],
    [cause, it.cause.startsWith('ReferenceGrant ') && h('small', {}, 'by ', actor(it))]);

export async function accessChanges(terms, log) {
  const cause = (it) => (it.revocation ? h('a', { href: address('revocation', { id: it.revocation }) }, it.cause) : it.cause);
  return listing('Changes to access', await log.list('history', LISTED, 'history', { ...terms, order: 'newest' }),
    ['Time', 'Change', 'Reference', 'Cause'], (it) => change(it, cause(it)), 'No change on record.');
}

export async function permissionChanges(terms, log) {
  return listing('Permissions opened and closed', await log.list('changes', LISTED, 'changes', { ...terms, order: 'newest' }),
    ['Time', 'Change', 'Permission', 'Cause'], (it) => change(it, it.cause), 'No change on record.');
}
