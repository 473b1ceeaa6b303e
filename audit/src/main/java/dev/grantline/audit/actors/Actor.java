package dev.grantline.audit.actors;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Kubernetes user who changed a grant, as a Kubernetes audit event says.
 *
 * @param user as RBAC saw it, so under impersonation the one that was assumed
 * @param impersonatedBy the user that really signed in, if that is another
 * @param verb create, update, patch, delete or deletecollection
 */
public record Actor(
    String user, List<String> groups, @Nullable String impersonatedBy, String verb) {
  /** The user's name and any impersonator, or "unknown" for null. */
  public static String describe(@Nullable Actor actor) {
    if (actor == null) {
      return "unknown";
    }
    return actor.impersonatedBy == null
        ? actor.user
        : actor.user + " (impersonated by " + actor.impersonatedBy + ")";
  }
}
