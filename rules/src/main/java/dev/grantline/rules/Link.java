package dev.grantline.rules;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;

/** A reference with both of its ends, and whether it crosses namespaces and so needs a grant. */
public record Link(ObjectId from, ObjectId to, boolean crosses) {
  /** An object's reference to a kind. If it has none, the result has an empty name. */
  public static Link of(ObjectState referrer, Kind to) {
    ObjectId from = referrer.getId();
    for (Reference reference : referrer.getReferences()) {
      if (to.is(reference.getTo())) {
        // Mirrored from SolAr: a ReleaseBinding crosses into its own namespace by naming it.
        boolean spelledOut =
            Kind.RELEASE_BINDING.is(from) && reference.getSpelling() != Spelling.OMITTED;
        return spelledOut
            ? new Link(from, reference.getTo(), true)
            : between(from, reference.getTo());
      }
    }
    return between(from, to.id(from.getNamespace(), ""));
  }

  public static Link between(ObjectId from, ObjectId to) {
    return new Link(from, to, !from.getNamespace().equals(to.getNamespace()));
  }

  public Permission permission() {
    return Permissions.between(from, to);
  }

  public boolean isPermitted(View view) {
    return !crosses || view.covers(permission());
  }
}
