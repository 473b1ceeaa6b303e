package dev.grantline.rules;

import dev.grantline.schemas.avro.Condition;
import org.jspecify.annotations.Nullable;

/** The reasons that Grantline gives in conditions. */
public enum Reason {
  /** No grant covers the reference. Says nothing about whether the object exists. */
  NOT_GRANTED("NotGranted"),
  NOT_FOUND("NotFound"),
  /** The Registry has no credentials that SolAr could push with. */
  MISSING_SOLAR_SECRET_REF("MissingSolarSecretRef"),
  RESOLVED("Resolved"),
  /** No binding that the Target may see names it. */
  NO_RELEASE_BINDINGS("NoReleaseBindings"),
  /** A bound Release is missing, or its ComponentVersion is missing or not granted. */
  MISSING_DEPENDENCIES("MissingDependencies"),
  /** Nothing that the log knows of stops SolAr's renderer, or for a template the sink. */
  PENDING("Pending"),
  INVALID_SELECTOR("InvalidSelector"),
  MATCHED("Matched"),
  /** The template has a flaw, and so changes nothing. */
  INVALID("Invalid"),
  /** A namespace that the template names does not accept generated grants. */
  NAMESPACE_NOT_CONSENTING("NamespaceNotConsenting"),
  /** An object that the template does not own has a name that it needs. */
  CONFLICT("Conflict"),
  GENERATED("Generated"),
  /** An edit would drop more tenants than the template allows, and is not confirmed. */
  TOO_MANY_TENANTS_DROPPED("TooManyTenantsDropped"),
  /** Old objects stay, because what replaces them does not exist yet. */
  AWAITING_REPLACEMENT("AwaitingReplacement"),
  NOTHING_HELD("NothingHeld");

  private final String text;

  Reason(String text) {
    this.text = text;
  }

  public boolean is(@Nullable String reason) {
    return text.equals(reason);
  }

  Condition in(String type, String message) {
    return in(type, this == RESOLVED || this == MATCHED || this == GENERATED, message);
  }

  Condition in(String type, boolean status, String message) {
    return new Condition(type, status, text, message);
  }
}
