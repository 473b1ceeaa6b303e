// The history as a table.
import { address } from './address.js';
import { h } from './dom.js';
import { actor, csv, empty, pagedTable, panel, pill, reference, row, when } from './parts.js';

const TONES = { Granted: 'good', Revoked: 'bad', Denied: 'warn', Ended: 'plain' };

export const CHANGES_LISTED = 25;

const change = (it) =>
  row(
    [when(it.time, it.notBefore), h('small', {}, h('bdi', {}, it.cluster))],
    pill(it.change, TONES[it.change]),
    reference(it),
    [
      it.revocation ? h('a', { href: address('revocation', { id: it.revocation }) }, it.cause) : it.cause,
      it.cause.startsWith('ReferenceGrant ') && h('small', {}, 'by ', actor(it)),
    ]);

export const changes = (terms, first) =>
  panel('Changes', first.items.length > 0 && csv('history', terms),
    first.items.length
      ? pagedTable('history', { ...terms, limit: CHANGES_LISTED }, first, ['Time', 'Change', 'Reference', 'Cause'], change)
      : empty('No change on record.'));
