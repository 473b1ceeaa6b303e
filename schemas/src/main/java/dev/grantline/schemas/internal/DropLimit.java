package dev.grantline.schemas.internal;

import dev.grantline.schemas.avro.ObjectState;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A GrantTemplate's {@code spec.maxTenantsDropped}, and the annotation that overrides it.
 *
 * <p>Both are logged as labels, so that a template's record keeps the schema that old readers know.
 * No API server stores a label key with a space, so none can forge them.
 */
public final class DropLimit {
  public static final String FIELD = "maxTenantsDropped";

  /** Its value is the generation that may drop any number of tenants. */
  public static final String ANNOTATION = "grantline.dev/confirm-generation";

  public static final String LIMIT_LABEL = "grantline.dev/max tenants dropped";
  public static final String CONFIRMED_LABEL = "grantline.dev/confirmed generation";

  private static final Pattern VALID = Pattern.compile("[0-9]{1,9}|(100|[0-9]{1,2})%");

  private DropLimit() {}

  public static boolean isValid(String limit) {
    return VALID.matcher(limit).matches();
  }

  /** A number or a percentage, as written. */
  public static Optional<String> of(ObjectState template) {
    return Optional.ofNullable(template.getLabels().get(LIMIT_LABEL));
  }

  public static boolean isConfirmed(ObjectState template) {
    return String.valueOf(template.getGeneration())
        .equals(template.getLabels().get(CONFIRMED_LABEL));
  }

  public static boolean isExceeded(String limit, long dropped, long tenants) {
    long number = Long.parseLong(limit.replace("%", ""));
    return limit.endsWith("%") ? dropped * 100 > number * tenants : dropped > number;
  }
}
