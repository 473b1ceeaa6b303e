-- The indexes that only questions need. They are made after the first load, by sorting: kept up
-- during it, they would outgrow the page cache, and each record would cost more than the last.

CREATE INDEX IF NOT EXISTS event_by_time ON event (time);
CREATE INDEX IF NOT EXISTS version_by_object ON version (cluster, kind, ns, name, until);
CREATE INDEX IF NOT EXISTS version_by_opening ON version (opening) WHERE opening NOT NULL;
-- With the cluster first, SQLite would take this for a join by event, and scan it for every row.
CREATE INDEX IF NOT EXISTS link_by_referenced ON link (to_kind, to_name, to_ns, cluster);
CREATE INDEX IF NOT EXISTS gap_by_cluster ON gap (cluster, kind, until);
CREATE INDEX IF NOT EXISTS cover_by_referrer ON cover (from_ns);
CREATE INDEX IF NOT EXISTS marker_by_time ON marker (time);
CREATE INDEX IF NOT EXISTS cover_change_by_time ON cover_change (time);
CREATE INDEX IF NOT EXISTS cover_change_by_referrer ON cover_change (from_ns);
CREATE INDEX IF NOT EXISTS cover_change_by_referenced ON cover_change (to_ns);
CREATE INDEX IF NOT EXISTS access_in_order ON access (since, cluster, place);
CREATE INDEX IF NOT EXISTS access_by_referrer ON access (from_ns, until, since);
CREATE INDEX IF NOT EXISTS access_by_referenced ON access (to_ns, until, since);
CREATE INDEX IF NOT EXISTS change_by_time ON change (time);
CREATE INDEX IF NOT EXISTS change_by_access ON change (access);
CREATE INDEX IF NOT EXISTS change_by_revocation ON change (revocation) WHERE revocation NOT NULL;
