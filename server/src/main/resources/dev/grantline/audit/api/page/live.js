// Keeps whichever view is shown true. The page asks for the server's pulse every two seconds, and
// reads the view again when the pulse says that something has changed. Reads never overlap, so a
// slow answer cannot replace a newer one.
import { get } from './api.js';

const PERIOD = 2000;
const PULSE_LIMIT = 10_000;

/** A view that has not been confirmed for this long is not called live. */
const STALE = PERIOD + PULSE_LIMIT;

/** Times such as "2h" move on, and actors are reported late, without any change to the pulse. */
const REREAD = 15_000;

/** After a read, the page rests this many times as long, so that a busy fleet keeps no server busy. */
const REST = 3;
const LONGEST_REST = 6000;

const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/** Whether asking again would get the same refusal. */
const isFinal = (failure) => [400, 401, 403, 404].includes(failure.status);

/** Any other answer to the pulse, such as a proxy's 404, says nothing about the caller's rights. */
const isAboutCaller = (failure) => [401, 403].includes(failure.status);

let listener;
let contact = new AbortController();
let pulse;
let unheard;
let view;

/**
 * Starts to ask for the pulse. The listener hears of each `caller`, of a `refusal` of the caller,
 * and of every `change` to the freshness.
 */
export async function connect(given) {
  disconnect();
  listener = given;
  const { signal } = contact;
  for (; !signal.aborted; await sleep(document.hidden ? PERIOD / 10 : PERIOD)) {
    if (!document.hidden) await beat(signal);
  }
}

export function disconnect() {
  contact.abort();
  contact = new AbortController();
  view?.reads.abort();
  pulse = unheard = view = undefined;
}

/** Shows a view until the next is followed. It has `read`, `draw` and `fail`. */
export function follow(given) {
  view?.reads.abort();
  view = { ...given, reads: new AbortController(), since: Date.now(), restUntil: 0 };
  if (unheard) view.fail(unheard);
  refresh();
}

/** Reads the view again as soon as it can. */
export function reread() {
  view.isWanted = true;
  refresh();
}

/** The time for which the view is known to be true, and what keeps that from being now. */
export function freshness() {
  const trouble = (unheard && !isAboutCaller(unheard) && unheard) || (view?.trouble && !isFinal(view.trouble) && view.trouble);
  const isOld = Date.now() - (view?.confirmed ?? view?.since) > STALE;
  return { asOf: view?.asOf, trouble, isLive: Boolean(view?.asOf) && !trouble && !isOld, isOld };
}

async function beat(signal) {
  const asked = Date.now();
  const answer = await get('pulse', {}, { signal, limit: PULSE_LIMIT }).catch((failure) => ({ failure }));
  if (signal.aborted) return;
  unheard = answer.failure;
  if (!unheard) {
    pulse = { ...answer, asked };
    listener.caller(answer.caller);
    refresh();
  } else if (isAboutCaller(unheard)) {
    listener.refusal(unheard);
    if (view) view.version = view.asOf = undefined;
  }
  if (unheard && view && !view.asOf) view.fail(unheard);
  listener.change();
}

function refresh() {
  if (!view || !pulse || unheard) return;
  const isCurrent = view.version === pulse.version;
  if (isCurrent) confirm(view, pulse);
  const isDue = (!isCurrent || Date.now() - view.readAt > REREAD) && Date.now() >= view.restUntil;
  if (!view.isReading && (isDue || view.isWanted)) read(view, pulse);
}

function confirm(shown, by) {
  shown.asOf = by.time;
  shown.confirmed = by.asked;
}

/** The pulse was taken first, so the answers are at least as new as it is. */
async function read(shown, before) {
  const began = Date.now();
  const { signal } = shown.reads;
  Object.assign(shown, { isReading: true, isWanted: false });
  const { nodes, failure } = await shown.read(signal, before)
    .then((nodes) => ({ nodes }), (failure) => ({ failure }));
  if (signal.aborted) return;
  const ended = Date.now();
  Object.assign(shown, { isReading: false, trouble: failure, restUntil: ended + Math.min(LONGEST_REST, REST * (ended - began)) });
  if (failure?.status === 401) return listener.refusal(failure);
  if (!failure || isFinal(failure)) {
    Object.assign(shown, { version: before.version, readAt: ended });
    confirm(shown, before);
  }
  // An older answer, marked as such, is of more use than a failure that may pass.
  if (!failure) shown.draw(nodes);
  else if (isFinal(failure) || !shown.asOf) shown.fail(failure);
  listener.change();
  if (shown.isWanted) refresh();
}
