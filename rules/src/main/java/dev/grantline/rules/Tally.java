package dev.grantline.rules;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names a count that an object's status depends on, such as a Target's bindings. Each counted
 * subject adds to it, so the object that owns the count never has to visit them.
 *
 * @param about what is counted, where the owner's status gives an example
 */
public record Tally(Of of, ObjectId owner, @Nullable ObjectId about) {
  /** What is counted. The names are stored. */
  public enum Of {
    /** The ReleaseBindings that a Target can see. */
    BINDINGS,
    /** Those of them whose Release does not resolve. */
    BROKEN,
    /** The Targets that a Profile matches. */
    MATCHES,
    /** The namespaces that a template chooses. */
    TENANTS,
    /** Those of them whose objects are not yet as it says. */
    UNWRITTEN,
    /** The grants that a template keeps. */
    GRANTS,
    /** The RoleBindings that it keeps. */
    ROLE_BINDINGS,
    /** The grants that it would keep, if their namespace consented. */
    WITHHELD,
    /** The objects that it would keep, if their name were free. */
    CONFLICTS,
    /** The objects that it yields, and that neither exist nor can be asked for. */
    MISSING,
    /** The old objects that stay until their replacements exist. */
    REPLACED,
    /** Those replacements. */
    AWAITED,
    /** The tenants that have an object which is held. */
    HOLDING,
    /** The tenants that an edit would drop, if it were confirmed. */
    DROPPED
  }

  public Tally(Of of, ObjectId owner) {
    this(of, owner, null);
  }

  /** Without the example. */
  public Tally counter() {
    return new Tally(of, owner);
  }

  public String key() {
    return Keys.of(of.name()) + Keys.of(owner) + (about == null ? "" : Keys.of(about));
  }

  public static Tally parse(String key) {
    List<String> parts = Keys.parts(key);
    return new Tally(
        Of.valueOf(parts.get(0)),
        Keys.objectId(parts, 1),
        parts.size() > 4 ? Keys.objectId(parts, 4) : null);
  }
}
