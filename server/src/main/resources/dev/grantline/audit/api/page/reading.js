// A view asks its questions through a Reading, which shows all their gaps and warnings above it.
import { get, now } from './api.js';
import { h } from './dom.js';
import { reread } from './live.js';
import { time } from './parts.js';
import { ZONE, count } from './words.js';

const GAPS_LISTED = 3;
const MOST_ROWS = 10_000;

/** The time since a live cluster's last heartbeat is no gap, since the view is as of a time before it. */
const isAfterAsOf = (gap, asOf, terms) =>
  gap.reason.startsWith('has not been heard from') && !gap.to &&
  Date.parse(gap.from) >= Date.parse(asOf) && !(Date.parse(terms.at || terms.until) > now());

export class Reading {
  #gaps = new Map();
  #warnings = new Set();
  #asOf;
  #signal;
  #lengths;

  /** The lengths to which the reader has grown this view's lists outlast one reading. */
  constructor(signal, pulse, lengths) {
    this.caller = pulse.caller;
    this.#asOf = pulse.time;
    this.#signal = signal;
    this.#lengths = lengths;
  }

  get(route, terms, options) {
    return get(route, terms, { ...options, signal: this.#signal });
  }

  async ask(route, terms, options) {
    const answer = await this.get(route, { ...terms, zone: ZONE }, options);
    const gaps = answer.gaps.filter((gap) => !isAfterAsOf(gap, this.#asOf, terms));
    gaps.forEach((gap) => this.#gaps.set(JSON.stringify([gap.cluster, gap.reason, gap.to]), gap));
    answer.notes.filter((note) => note.startsWith('Warning: ')).forEach((note) => this.#warnings.add(note));
    return { ...answer, gaps, route, terms };
  }

  /** The first rows of an answer, with a button for more. The name tells a view's lists apart. */
  async list(name, first, route, terms, options) {
    const answer = await this.ask(route, { ...terms, limit: this.length(name, first) }, options);
    return { ...answer, terms, more: answer.next && this.more(name, first) };
  }

  /** The same for rows that came whole. */
  cut(name, first, items) {
    const length = this.length(name, first);
    return { items: items.slice(0, length), more: items.length > length && this.more(name, first) };
  }

  length(name, first) {
    return this.#lengths.get(name) ?? first;
  }

  more(name, first) {
    const onclick = () => {
      this.#lengths.set(name, Math.min(MOST_ROWS, 4 * this.length(name, first)));
      reread();
    };
    return h('p', { class: 'more' },
      this.length(name, first) < MOST_ROWS
        ? h('button', { type: 'button', 'data-list': name, onclick }, 'Show more')
        : 'There is more. Narrow the view, or download it.');
  }

  /** What the answers cannot speak for. Gaps that have not ended come first, then the latest. */
  caveats() {
    const end = (gap) => gap.to ?? 'open';
    const gaps = [...this.#gaps.values()].sort((a, b) => end(b).localeCompare(end(a), 'en'));
    const { items, more } = this.cut('gaps', GAPS_LISTED, gaps);
    const line = (gap) =>
      h('li', {}, h('bdi', {}, gap.cluster), ` ${gap.reason}`,
        !gap.to ? [' since ', time(gap.from)]
        : gap.reason.startsWith('was not in the log yet') ? ['. It begins at ', time(gap.to)]
        : [' from ', time(gap.from), ' to ', time(gap.to)]);
    return h('div', {},
      gaps.length > 0 && h('div', { class: 'notice gaps' },
        h('strong', {}, `This view touches ${count(gaps.length, 'gap')}.`),
        ' What happened in a gap may be missing.',
        h('ul', {}, items.map(line)), more),
      [...this.#warnings].map((note) => h('p', { class: 'notice' }, note)));
  }
}
