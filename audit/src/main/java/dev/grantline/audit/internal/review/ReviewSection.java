package dev.grantline.audit.internal.review;

import dev.grantline.audit.internal.review.AccessReview.ChainHead;
import dev.grantline.audit.internal.review.AccessReview.UnusedPermission;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Question;
import java.util.List;
import java.util.function.Consumer;

/**
 * One table of a review. It is a part of the page, and a CSV file.
 *
 * @param name of that file, and of the page's anchor
 * @param lead says what the rows are
 */
record ReviewSection<T>(String name, String title, String lead, Columns<T> columns, List<T> items) {
  private static final Columns<BlindSpot> GAPS =
      new Columns<>(
          List.of("cluster", "reason", "from", "to"),
          (gap, times) ->
              List.of(
                  List.of(
                      gap.cluster(), gap.reason(), times.show(gap.from()), times.show(gap.to()))));

  private static final Columns<UnusedPermission> UNUSED =
      new Columns<>(
          List.of("cluster", "from", "to", "since", "last used", "grants", "since not before"),
          (item, times) ->
              List.of(
                  List.of(
                      item.cluster(),
                      item.from().toString(),
                      item.to().toString(),
                      times.show(item.since(), item.sinceNotBefore()),
                      times.show(item.lastUsed()),
                      String.join(",", item.grants()),
                      times.show(item.sinceNotBefore()))));

  private static final Columns<ChainHead> HEADS =
      new Columns<>(
          List.of("cluster", "sequence", "time", "hash"),
          (head, times) ->
              List.of(
                  List.of(
                      head.cluster(),
                      String.valueOf(head.sequence()),
                      times.show(head.time()),
                      head.hash())));

  /** In reading order. The gaps come first, since they limit all that follows. */
  static List<ReviewSection<?>> allOf(AccessReview review) {
    return List.of(
        new ReviewSection<>(
            "gaps",
            "Gaps",
            "Times at which a cluster was not watched. Whatever began and ended within one is missing from this review. A change that was found afterwards has a range instead of a time, and is listed if it may have happened in the period.",
            GAPS,
            review.gaps()),
        new ReviewSection<>(
            "access-at-start",
            "Access at the start",
            "Each object that was, or in a gap may have been, permitted to refer to one in another namespace when the period began.",
            Question.ACCESS.columns(),
            review.accessAtStart()),
        new ReviewSection<>(
            "permission-changes",
            "Changes to permissions",
            "Each time that a grant opened or closed a permission, whether or not anything used it. The actor is the Kubernetes user who made the change. A hint is what the grant said of itself, and is no evidence.",
            Question.CHANGES.columns(),
            review.permissionChanges()),
        new ReviewSection<>(
            "access-changes",
            "Changes to access",
            "Granted: a reference and its permission both exist. Revoked: the permission went. Ended: the reference went. Denied: a reference appeared without a permission. Actors are known only for changes to grants.",
            Question.HISTORY.columns(),
            review.accessChanges()),
        new ReviewSection<>(
            "access-at-end",
            "Access at the end",
            "Each object that was, or in a gap may have been, permitted to refer to one in another namespace when the period ended.",
            Question.ACCESS.columns(),
            review.accessAtEnd()),
        new ReviewSection<>(
            "unused",
            "Unused permissions",
            "Permissions that were open at the end, and that no reference relied on during the period.",
            UNUSED,
            review.unused()),
        new ReviewSection<>(
            "refused",
            "Refused references",
            "References that had no permission at the end.",
            Question.REFUSED.columns(),
            review.refused()),
        new ReviewSection<>(
            "heads",
            "Heads of the log",
            "The last record of each cluster that this review rests on. Its hash covers every record before it.",
            HEADS,
            review.heads()));
  }

  /** Hands over the rows one by one, so that a long table is never in memory as text. */
  void forEachRow(Columns<T> shown, Columns.TimeFormat times, Consumer<List<String>> action) {
    items.forEach(item -> shown.ofItem().of(item, times).forEach(action));
  }
}
