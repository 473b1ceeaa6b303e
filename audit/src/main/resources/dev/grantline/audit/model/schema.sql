-- Times are milliseconds. A span that has not ended has the largest integer as its end.
-- A place is an offset in the trail, which unlike an id is the same in every replica's cache.
-- A kind is written as in a key: with its group, unless that is SolAr's.
-- The cache's file is named after this text, so editing it needs no migration.

CREATE TABLE IF NOT EXISTS followed (topic, part, next, PRIMARY KEY (topic, part));

-- "proven" is the time at which the quietest watch was last heard, by the last heartbeat.
CREATE TABLE IF NOT EXISTS cluster (
  name PRIMARY KEY, cursor, head, proven, snapshot_row, unevaluated);

-- From the log.

CREATE TABLE IF NOT EXISTS began (cluster, kind, time, PRIMARY KEY (cluster, kind));

CREATE TABLE IF NOT EXISTS event (
  id INTEGER PRIMARY KEY, cluster, time, kind, ns, name, applied, part, at, value);
CREATE INDEX IF NOT EXISTS event_by_offset ON event (part, at);

-- The parts of a large object, until its own record comes.
CREATE TABLE IF NOT EXISTS part (id INTEGER PRIMARY KEY, cluster, object);

-- For an object that was logged in parts, "whole" is its event with all of the object in it.
-- For a grant, "opening" is the id of the alert that was sent if this version opened a permission.
CREATE TABLE IF NOT EXISTS version (
  event INTEGER PRIMARY KEY, cluster, kind, ns, name, whole, expires, opening,
  since, since_seq, until DEFAULT 9223372036854775807, until_seq DEFAULT 9223372036854775807);
CREATE INDEX IF NOT EXISTS open_version ON version (cluster, kind, ns, name)
  WHERE until = 9223372036854775807;
CREATE INDEX IF NOT EXISTS expiring_version ON version (cluster, ns, name) WHERE expires NOT NULL;
-- What each version refers to by name, where that could be in another namespace.
CREATE TABLE IF NOT EXISTS link (
  event INTEGER, nth INTEGER, cluster, to_kind, to_ns, to_name, crosses, PRIMARY KEY (event, nth)) WITHOUT ROWID;
-- Those references that take a grant, whether or not they have one.
CREATE VIEW IF NOT EXISTS reference AS
  SELECT event, nth, cluster, kind AS from_kind, ns AS from_ns, name AS from_name, to_kind, to_ns, to_name,
    since, until
  FROM version JOIN link USING (event, cluster) WHERE crosses;
-- Every namespace that has held an object, or that one has named.
CREATE TABLE IF NOT EXISTS namespace (cluster, name, PRIMARY KEY (cluster, name)) WITHOUT ROWID;

-- Where objects changed without a watch seeing it: a snapshot's end, or a retirement.
CREATE TABLE IF NOT EXISTS marker (
  cluster, time, seq, blind_since, retired, PRIMARY KEY (cluster, time, seq));

-- From the API servers' audit events.

CREATE TABLE IF NOT EXISTS actor (cluster, ns, name, hash, record, PRIMARY KEY (cluster, ns, name, hash));

-- From the trail.

CREATE TABLE IF NOT EXISTS gap (cluster, kind, since, until);

CREATE TABLE IF NOT EXISTS revocation (
  id PRIMARY KEY, record, cluster, kind, ns, name, time, seq, place);

-- One grant covering one permission. "only" names the one object that it is for, or is empty.
CREATE TABLE IF NOT EXISTS cover (
  cluster, to_ns, to_kind, from_ns, from_kind, only, grant_kind, grant_name, template, since, since_seq,
  until DEFAULT 9223372036854775807, until_seq DEFAULT 9223372036854775807);
CREATE INDEX IF NOT EXISTS cover_by_permission
  ON cover (to_ns, from_ns, cluster, to_kind, from_kind, only, grant_name, until);

CREATE TABLE IF NOT EXISTS cover_change (
  cluster, to_ns, to_kind, from_ns, from_kind, only, grant_name, opened, time, seq, place,
  cause, action, in_snapshot, retired, template);

CREATE TABLE IF NOT EXISTS access (
  id INTEGER PRIMARY KEY, cluster, from_ns, from_kind, from_name, to_ns, to_kind, to_name,
  denied DEFAULT 0, place, since, since_seq,
  until DEFAULT 9223372036854775807, until_seq DEFAULT 9223372036854775807);
CREATE INDEX IF NOT EXISTS open_access ON access (cluster, from_ns, from_name, to_ns, to_name)
  WHERE until = 9223372036854775807;

CREATE TABLE IF NOT EXISTS change (
  id INTEGER PRIMARY KEY, access INTEGER, time, seq, change, cause, action, in_snapshot, retired,
  revocation, template, place);
