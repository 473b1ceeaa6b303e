// Times, numbers and names as people read them. Times are in the browser's zone.

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The kinds that stand at either end of a reference. */
export const KINDS = [
  'Release', 'ComponentVersion', 'Target', 'Registry', 'Profile', 'ReleaseBinding', 'RegistryBinding',
  'RenderArtifact', 'HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute', 'Gateway', 'ListenerSet',
  'Service', 'Secret', 'ConfigMap',
];

export const number = (value) => value.toLocaleString('en');

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** As in 2026-03-01T14:30:00.000, which is also what a datetime-local input takes. */
export function local(time) {
  const date = new Date(time);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

export const stamp = (time) => local(time).slice(0, -4).replace('T', ' ');

export function ago(time, now) {
  const seconds = (now - Date.parse(time)) / 1000;
  for (const [unit, size] of [['day', 86_400], ['hour', 3600], ['minute', 60]]) {
    if (seconds >= size) return `${count(Math.floor(seconds / size), unit)} ago`;
  }
  return seconds < 5 ? 'just now' : `${Math.floor(seconds)} seconds ago`;
}

export const path = (end) => (end.name == null ? end.namespace : `${end.namespace}/${end.name}`);
