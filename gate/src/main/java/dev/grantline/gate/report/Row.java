package dev.grantline.gate.report;

import static java.util.Comparator.comparing;

import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import java.util.Comparator;

/** One line of a finding: a reference, or a permission, whose two ends have no names. */
public record Row(ObjectId from, ObjectId to, String note) {
  public static final Comparator<ObjectId> BY_NAME =
      comparing(ObjectId::getKind)
          .thenComparing(ObjectId::getNamespace)
          .thenComparing(ObjectId::getName);
  static final Comparator<Row> ORDER =
      comparing(Row::from, BY_NAME).thenComparing(Row::to, BY_NAME).thenComparing(Row::note);

  public static Row of(Permission permission, String note) {
    return new Row(Permissions.from(permission), Permissions.to(permission), note);
  }

  String ends() {
    return describe(from) + " -> " + describe(to);
  }

  private static String describe(ObjectId end) {
    return end.getName().isEmpty()
        ? "any %s in %s".formatted(end.getKind(), end.getNamespace())
        : Names.describe(end);
  }

  @Override
  public String toString() {
    return note.isEmpty() ? ends() : ends() + " (" + note + ")";
  }
}
