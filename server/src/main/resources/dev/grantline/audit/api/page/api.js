// The token stays in this tab's sessionStorage, and goes only to the server that sent the page.
import { query } from './address.js';
import { h } from './dom.js';
import { ZONE } from './words.js';

/** Several heartbeats. A cluster that was heard since then is not silent. */
const SILENCE = 5000;

let skew = 0;

class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The server's time, to about a second. */
export const now = () => Date.now() + skew;

export const session = {
  isOpen: () => sessionStorage.getItem('token') !== null,
  open(token, cluster) {
    sessionStorage.setItem('token', token);
    sessionStorage.setItem('cluster', cluster);
  },
  close: () => sessionStorage.clear(),
};

async function request(route, terms, signal) {
  const headers = { Prefer: 'wait=0' };
  if (session.isOpen()) {
    headers.Authorization = `Bearer ${sessionStorage.getItem('token')}`;
    headers['Grantline-Cluster'] = encodeURIComponent(sessionStorage.getItem('cluster'));
  }
  const response = await fetch(`api/v1/${route}?${query(terms)}`, { headers, signal, redirect: 'error' })
    .catch(() => {
      throw new Failure(0, 'Grantline does not answer. Check that it is running.');
    });
  if (!response.ok) {
    const body = await response.json().catch(() => ({}));
    throw new Failure(response.status, body.error ?? `The server answered ${response.status}.`);
  }
  skew = (Date.parse(response.headers.get('Date')) || Date.now()) - Date.now();
  return response;
}

export const get = async (route, terms, signal) => (await request(route, terms, signal)).json();

/** The page does not wait for the next heartbeat, so the moment since the last is no gap. */
export async function ask(route, terms, signal) {
  const answer = await get(route, { ...terms, zone: ZONE }, signal);
  const isMoment = (gap) => !gap.to && !terms.at && !terms.until && now() - Date.parse(gap.from) < SILENCE;
  return { ...answer, gaps: answer.gaps.filter((gap) => !isMoment(gap)) };
}

export async function download(route, terms) {
  const file = await (await request(route, { ...terms, zone: ZONE, format: 'csv' })).blob();
  const href = URL.createObjectURL(file);
  h('a', { href, download: `grantline-${route}.csv` }).click();
  URL.revokeObjectURL(href);
}

/** Calls back when access changes, until the stream ends. EventSource cannot send a token. */
export async function watch(terms, signal, changed) {
  const stream = (await request('watch', terms, signal)).body.pipeThrough(new TextDecoderStream());
  const reader = stream.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (part.value.includes('event: change')) changed();
  }
}
