package dev.grantline.rules.evaluator.internal;

import dev.grantline.schemas.avro.SetMember;
import org.jspecify.annotations.Nullable;

/**
 * The subjects that are due for evaluation. A Target's status depends on counts of its bindings, so
 * subjects that own counters come after all others, and one pass settles every knock-on effect.
 */
final class SubjectQueue {
  static final SetMember MEMBER = new SetMember(true);

  private static final String EARLY = "0/";
  private static final String LATE = "1/";

  private final BufferedTable<SetMember> due;

  SubjectQueue(BufferedTable<SetMember> due) {
    this.due = due;
  }

  void add(Subject subject) {
    due.put(place(subject), MEMBER);
  }

  @Nullable Subject next(String afterPlace) {
    String place = due.next(afterPlace);
    return place == null ? null : Subject.parse(place.substring(EARLY.length()));
  }

  /** Removes the subject that is next, and returns its place. */
  String remove(Subject subject) {
    String place = place(subject);
    due.remove(place);
    return place;
  }

  void save() {
    due.save();
  }

  private static String place(Subject subject) {
    return (subject.ownsTallies() ? LATE : EARLY) + subject.key();
  }
}
