// The token stays in this tab's sessionStorage, and goes only to the server that sent the page.
import { query } from './address.js';
import { h } from './dom.js';
import { ZONE } from './words.js';

const QUESTION_LIMIT = 60_000;
const DOWNLOAD_LIMIT = 600_000;

let skew = 0;
let requests = new AbortController();

/** A status of 0 means that no answer came. */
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
  cluster: () => sessionStorage.getItem('cluster'),
  open(token, cluster) {
    sessionStorage.setItem('token', token);
    sessionStorage.setItem('cluster', cluster);
  },
  close() {
    sessionStorage.clear();
    cancelRequests();
  },
};

/** What was asked for with the rights of before must not arrive afterwards. */
export function cancelRequests() {
  requests.abort();
  requests = new AbortController();
}

/** The time limit covers the body too, since a server can stop in the middle of one. */
async function request(route, terms, read, { signal, limit = QUESTION_LIMIT, waits = false }) {
  // An answer that waits for the clusters' next heartbeats has no gap since the last ones.
  const headers = waits ? {} : { Prefer: 'wait=0' };
  if (session.isOpen()) {
    headers.Authorization = `Bearer ${sessionStorage.getItem('token')}`;
    headers['Grantline-Cluster'] = encodeURIComponent(session.cluster());
  }
  const end = AbortSignal.any([requests.signal, AbortSignal.timeout(limit), signal].filter(Boolean));
  const unanswered = () => {
    throw new Failure(0, end.aborted ? 'Grantline did not answer in time.' : 'Grantline cannot be reached.');
  };
  const response = await fetch(`api/v1/${route}?${query(terms)}`, { headers, signal: end, redirect: 'error' })
    .catch(unanswered);
  skew = (Date.parse(response.headers.get('Date')) || Date.now()) - Date.now();
  if (response.ok) return read(response).catch(unanswered);
  const body = await response.json().catch(() => ({}));
  throw new Failure(response.status, body.error ?? `The server answered ${response.status}.`);
}

export const get = (route, terms, options) => request(route, terms, (response) => response.json(), options);

export async function download(file, route, terms) {
  const content = await request(route, { ...terms, zone: ZONE }, (response) => response.blob(),
    { limit: DOWNLOAD_LIMIT, waits: true });
  const href = URL.createObjectURL(content);
  h('a', { href, download: file }).click();
  URL.revokeObjectURL(href);
}
