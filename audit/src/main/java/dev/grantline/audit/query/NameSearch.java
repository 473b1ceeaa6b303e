package dev.grantline.audit.query;

import com.google.common.base.Ascii;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Sql;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks for one text among the names and ids that a caller may see. */
final class NameSearch {
  private static final int HITS_PER_TYPE = 8;

  private final String text;
  private final Queries queries;
  private final Sight sight;

  NameSearch(String text, Queries queries) {
    this.text = Ascii.toLowerCase(text.strip());
    this.queries = queries;
    this.sight = queries.sight();
  }

  List<SearchHit> hits() {
    return Stream.of(revocations(), openings(), clusters(), namespaces(), grants(), objects())
        .flatMap(List::stream)
        .toList();
  }

  private List<SearchHit> revocations() {
    return RevocationItem.where(Filter.NONE, queries)
        .and("id = ?", text)
        .list(queries.sql(), "SELECT * FROM revocation", "", row -> alert("Revocation", row));
  }

  /** An opening touches the namespaces at both ends of what it opened. */
  private List<SearchHit> openings() {
    return new WhereClause()
        .and("opening = ?", text)
        .exists(
            "cover_change",
            queries
                .where(Filter.NONE, false)
                .and("opened AND time = since AND seq = since_seq AND cluster = version.cluster")
                .and("to_ns = ns AND grant_name = name"))
        .list(
            queries.sql(),
            "SELECT cluster, kind, ns, name, since AS time, since_seq AS seq FROM version",
            "",
            row -> alert("Opening", row));
  }

  private List<SearchHit> clusters() {
    return queries.clusters(Filter.NONE).stream()
        .map(ClusterLog::name)
        .filter(name -> Ascii.toLowerCase(name).contains(text))
        .sorted(Comparator.comparingInt(String::length))
        .limit(HITS_PER_TYPE)
        .map(name -> new SearchHit("Cluster", name, null, null, null, null, null))
        .toList();
  }

  private List<SearchHit> namespaces() {
    return best(
        "cluster, name FROM namespace",
        sight.limit(new WhereClause(), "name").and("instr(name, ?)", text),
        row ->
            new SearchHit(
                "Namespace", row.text("cluster"), row.text("name"), null, null, null, null));
  }

  private List<SearchHit> grants() {
    return named("Grant", "version", new WhereClause().and("kind GLOB 'ReferenceGrant*'"));
  }

  /** Services and Secrets are never read, so they are known only from the references to them. */
  private List<SearchHit> objects() {
    List<String> read =
        ApiFamily.ALL.stream()
            .flatMap(family -> family.kinds().stream())
            .map(Keys::kindPart)
            .toList();
    List<String> unread =
        Stream.of(Kind.values())
            .filter(kind -> ApiFamily.ofGroup(kind.group()).isEmpty())
            .map(Keys::kindPart)
            .toList();
    return Stream.of(
            named(
                "Object",
                "version",
                new WhereClause().anyOf("kind", read).and("kind NOT GLOB 'ReferenceGrant*'")),
            named(
                "Object",
                "(SELECT cluster, to_kind AS kind, to_ns AS ns, to_name AS name FROM link WHERE crosses)",
                new WhereClause().anyOf("kind", unread)))
        .flatMap(List::stream)
        .toList();
  }

  /** With a slash, the text is a part of KIND/NAMESPACE/NAME or of KIND/NAME. */
  private List<SearchHit> named(String type, String table, WhereClause where) {
    String searched =
        text.contains("/")
            ? "lower(kind || '/' || ns || '/' || name || ' ' || kind || '/' || name)"
            : "name";
    return best(
        "cluster, kind, ns, name FROM " + table,
        sight.limit(where.and("instr(" + searched + ", ?)", text), "ns"),
        row ->
            new SearchHit(
                type, row.text("cluster"), row.text("ns"), objectIn(row), null, null, null));
  }

  /** The shortest names come first, and so an exact match does. */
  private List<SearchHit> best(
      String columnsAndTable, WhereClause where, Function<Sql.Row, SearchHit> read) {
    return where.list(
        queries.sql(),
        "SELECT DISTINCT " + columnsAndTable,
        "ORDER BY length(name), name, 1, 2 LIMIT " + HITS_PER_TYPE,
        read);
  }

  private SearchHit alert(String type, Sql.Row row) {
    return new SearchHit(
        type,
        row.text("cluster"),
        row.text("ns"),
        objectIn(row),
        text,
        row.time("time"),
        row.number("seq"));
  }

  private static End objectIn(Sql.Row row) {
    return End.of(Keys.objectId(row.text("kind"), row.text("ns"), row.text("name")));
  }
}
