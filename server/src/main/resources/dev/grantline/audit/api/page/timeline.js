import { amended, go, pick } from './address.js';
import { accessChanges } from './changes.js';
import { choice, field, form, instant } from './controls.js';
import { h, part, svg } from './dom.js';
import { csv, end, nothing, panel } from './parts.js';
import { KINDS, count, local, number, stamp } from './words.js';

export const title = 'Timeline';
export const lead = 'Which object could use which, from when to when. Pick an instant to see who had access then.';
export const shares = ['cluster', 'namespace', 'at'];

const LISTED = 25;
const STEPS = 200;
const TICKS = 5;
const RANGES = [['1h', '1h'], ['24h', '24h'], ['7d', '7d'], ['90d', '90d'], ['All', '']];

export const controls = (terms) =>
  form([
    field('Cluster', 'cluster', terms.cluster, 'all'),
    field('Namespace', 'namespace', terms.namespace, 'all'),
    choice('Kind', 'kind', terms.kind, KINDS, 'all'),
    field('Name', 'object', terms.object, 'all'),
    field('Since', 'since', terms.since, '2h, or a date'),
    field('Until', 'until', terms.until, 'now'),
    instant(terms.at),
  ]);

/** Places times between the ends of the range. */
function scaleOf(periods) {
  const [start, stop] = [Date.parse(periods[0].since), Date.parse(periods.at(-1).until)];
  const share = (time) => Math.min(1, Math.max(0, (new Date(time) - start) / (stop - start)));
  return {
    length: stop - start,
    share,
    time: (fraction) => Math.round(start + fraction * (stop - start)),
    style: (since, until) => ({
      left: `${100 * share(since)}%`,
      width: `${100 * (share(until ?? stop) - share(since))}%`,
    }),
  };
}

/** A fleet's gaps may be thousands, so those that would be drawn in one place are drawn once. */
function hatch(gaps, scale) {
  const place = (gap) => [gap.from, gap.to].map((time) => time && Math.round(STEPS * scale.share(time))).join();
  return [...new Map(gaps.map((gap) => [place(gap), gap])).values()].map((gap) =>
    h('i', { class: 'gap', style: scale.style(gap.from, gap.to), title: `${gap.cluster} ${gap.reason}` }));
}

const needle = (scale, at) => at && h('i', { class: 'needle', style: { left: `${100 * scale.share(at)}%` } });

function axis(scale) {
  const [from, to] = scale.length < 3_600_000 ? [11, 19] : scale.length < 30 * 86_400_000 ? [5, 16] : [0, 10];
  const tick = (_, i) => h('span', {}, local(scale.time(i / (TICKS - 1))).slice(from, to).replace('T', ' '));
  return h('div', { class: 'axis', 'aria-hidden': true }, Array.from({ length: TICKS }, tick));
}

/** The number of accesses over time, which is also the slider that picks an instant. */
function overview({ items, gaps }, scale, at) {
  const most = Math.max(...items.map((period) => period.accesses));
  const steps = items.map((period) => `V${100 - (88 * period.accesses) / (most || 1)}H${1000 * scale.share(period.until)}`);
  const picked = (slider) => new Date(scale.time(slider.value / STEPS)).toISOString();
  return h('div', { class: 'lane overview' },
    h('div', {}, h('strong', {}, number(most)), h('small', {}, `${gaps.length ? 'possible ' : ''}accesses at the peak`),
      h('output', {}, at ? stamp(at) : 'Click the chart to pick an instant')),
    h('div', {},
      h('div', { class: 'chart' },
        svg('svg', { viewBox: '0 0 1000 100', preserveAspectRatio: 'none', 'aria-hidden': true },
          svg('path', { d: `M-5 105${steps.join('')}H1005V105` })),
        hatch(gaps, scale),
        h('input', {
          type: 'range',
          class: at ? 'chosen' : null,
          max: STEPS,
          value: at ? Math.round(STEPS * scale.share(at)) : STEPS,
          'aria-label': 'Instant',
          'aria-valuetext': at ? stamp(at) : 'none',
          'data-until': items.at(-1).until,
          oninput: ({ target }) => (part('output').textContent = stamp(picked(target))),
          onchange: ({ target }) => go(amended({ at: picked(target) })),
        })),
      axis(scale)));
}

function lane(spans, gaps, scale, at) {
  const { cluster, from, to } = spans[0];
  const edge = (time, notBefore) =>
    notBefore ? `some time ${Date.parse(notBefore) ? `between ${stamp(notBefore)} and` : 'before'} ${stamp(time)}` : stamp(time);
  const told = (it) =>
    `${edge(it.since, it.sinceNotBefore)} to ${it.until ? edge(it.until, it.untilNotBefore) : 'now'}, through ${it.grants.join(', ')}`;
  return h('li', { class: 'lane' },
    h('div', {}, end(from, cluster, at), h('span', { class: 'target' }, h('span', { class: 'arrow' }, '→ '), end(to, cluster, at))),
    h('div', { class: 'track' },
      hatch(gaps.filter((gap) => gap.cluster === cluster), scale),
      spans.map((it) =>
        h('b', { class: it.until ? 'bar ended' : 'bar', style: scale.style(it.since, it.until), role: 'img', title: told(it) },
          h('span', {}, `${it.grants.join(', ')} · ${cluster}`))),
      needle(scale, at)));
}

const key = (label, look) => h('span', { class: 'key' }, h('i', { class: look }), label);

export async function load(terms, log) {
  const filter = pick(terms, 'cluster', 'namespace', 'kind', 'object');
  const range = { ...filter, ...pick(terms, 'since', 'until') };
  const [periods, changes, moment] = await Promise.all([
    log.ask('timeline', range),
    accessChanges(range, log),
    terms.at && log.ask('timeline', { ...filter, since: terms.at, until: terms.at }),
  ]);
  const at = moment?.items?.[0].until;
  const asked = at ? { ...filter, at } : { ...range, since: terms.since || periods.items[0].since };
  const accesses = await log.list('accesses', LISTED, 'access', asked);

  const scale = scaleOf(periods.items);
  const spans = Map.groupBy(accesses.items, (item) => JSON.stringify([item.cluster, item.from, item.to]));
  const maybe = at && moment.gaps.length ? 'possible ' : '';
  const ranges = h('span', { class: 'segments' }, RANGES.map(([label, since]) =>
    h('a', { href: amended({ since, until: '' }), 'aria-current': since === (terms.since ?? '') && !terms.until }, label)));
  return [
    panel(at ? `${count(moment.items[0].accesses, `${maybe}access`, `${maybe}accesses`)} at ${stamp(at)}` : 'Accesses',
      [key('lasts', 'bar'), key('ended', 'bar ended'), key('gap', 'gap'), ranges, csv(accesses),
        at && h('a', { class: 'button', href: amended({ at: '' }) }, 'Clear instant')],
      overview(periods, scale, at),
      accesses.items.length
        ? h('ul', { class: 'lanes' }, [...spans.values()].map((same) => lane(same, periods.gaps, scale, at)))
        : nothing(accesses, 'No access on record.', 'Try a longer range, or fewer filters.'),
      accesses.more && h('p', { class: 'more' }, 'These are the oldest accesses. A lane may have later bars among the rest.'),
      accesses.more),
    changes,
  ];
}
