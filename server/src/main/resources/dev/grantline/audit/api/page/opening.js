import { h } from './dom.js';
import { actor, csv, facts, nothing, panel, reference, row, rows, when } from './parts.js';

export const title = 'Opening';
export const lead = 'What one change to a grant began to permit.';

const LISTED = 50;

export async function load({ cluster, grant, time, sequence }, log) {
  const instant = Date.parse(time);
  if (!instant || !grant) throw { status: 400, message: 'This link is incomplete. Copy the whole of it from the alert.' };
  // The millisecond before lies in the gap, if the change was found after one.
  const [since, until] = [instant - 1, instant + 1].map((millis) => new Date(millis).toISOString());
  const ofThisChange = async (route, change) => {
    // The same change may have closed permissions too, and those come first.
    const terms = { cluster, grant, since, until };
    const answer = await log.ask(route, { ...terms, order: 'newest', limit: 10_000 });
    const own = answer.items.filter((it) => it.sequence === Number(sequence) && it.change === change).reverse();
    return { ...answer, terms, ...log.cut(route, LISTED, own) };
  };
  const [opened, gained] = await Promise.all([ofThisChange('changes', 'Opened'), ofThisChange('history', 'Granted')]);
  const [it] = opened.items;
  if (!it) throw { status: 404, message: 'No opening that you may see is on record at that time.' };
  const line = (item) => row(reference(item));
  return [
    panel(it.cause, [h('bdi', { class: 'tag' }, it.cluster), csv(opened)],
      facts({ When: when(it.time, it.notBefore), By: actor(it) }),
      rows(opened, ['Permission opened'], line)),
    panel('Accesses that began with it', csv(gained),
      gained.items.length ? rows(gained, ['Reference'], line) : nothing(gained, 'Nothing that you can see was waiting for these permissions.')),
  ];
}
