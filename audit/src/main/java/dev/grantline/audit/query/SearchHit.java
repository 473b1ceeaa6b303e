package dev.grantline.audit.query;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a search found.
 *
 * @param type Cluster, Namespace, Grant, Object, Revocation or Opening
 * @param namespace null for a cluster
 * @param object the object, or the grant of an alert
 * @param id of an alert
 * @param time of an alert
 * @param sequence of the log record behind an alert
 */
public record SearchHit(
    String type,
    String cluster,
    @Nullable String namespace,
    @Nullable End object,
    @Nullable String id,
    @Nullable Instant time,
    @Nullable Long sequence) {

  /**
   * The best few of each type, among all that the log has ever held. A name matches if it contains
   * the text, and an alert's id if it equals it.
   */
  public static Answer<SearchHit> containing(String text, Window wholeLog, Queries queries) {
    return queries.answer(new NameSearch(text, queries).hits(), Filter.NONE, wholeLog, false);
  }
}
