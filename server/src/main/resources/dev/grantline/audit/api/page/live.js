import { watch } from './api.js';

const PERIOD = 2000;
const PAUSE = 250;

const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/**
 * Runs some work every two seconds, and at once when access changes, but never twice at a time.
 * A hidden tab rests, since a browser allows only a few connections to one server.
 */
export async function keepLive(terms, signal, work) {
  let stream;
  let due = 0;
  signal.addEventListener('abort', () => stream?.abort());
  for (; !signal.aborted; await sleep(PAUSE)) {
    if (document.hidden) {
      stream?.abort();
    } else if (Date.now() >= due) {
      due = Date.now() + PERIOD;
      if (!stream) {
        stream = new AbortController();
        watch(terms, stream.signal, () => (due = 0)).catch(() => {}).then(() => (stream = undefined));
      }
      await work();
    }
  }
}
