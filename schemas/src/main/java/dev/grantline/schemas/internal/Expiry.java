package dev.grantline.schemas.internal;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The time at which one of SolAr's grants is to be deleted, from its annotation. */
public final class Expiry {
  public static final String ANNOTATION = "grantline.dev/expires-at";

  /** Stands in the log for any other value, which could be a secret. */
  public static final String NOT_A_TIME = "not a time";

  public static final String ADVICE =
      "its annotation "
          + ANNOTATION
          + " is no RFC 3339 time, so it never expires. Write it like 2027-01-31T18:00:00Z.";

  private static final Pattern RFC_3339 =
      Pattern.compile(
          "(?i)\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)");

  private Expiry() {}

  public static Optional<Instant> parse(String text) {
    try {
      return Optional.of(text)
          .filter(RFC_3339.asMatchPredicate())
          .map(time -> OffsetDateTime.parse(time).toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Empty for a grant that does not expire, and for any other object. */
  public static Optional<Instant> of(ObjectState object) {
    return written(object).flatMap(Expiry::parse);
  }

  public static boolean isInvalid(ObjectState object) {
    return written(object).isPresent() && of(object).isEmpty();
  }

  /** A permission ends with the last of its grants, and so never if one of them does not expire. */
  public static Optional<Instant> ofAll(List<Optional<Instant>> grants) {
    return grants.stream().allMatch(Optional::isPresent)
        ? grants.stream().map(Optional::orElseThrow).max(Comparator.naturalOrder())
        : Optional.empty();
  }

  private static Optional<String> written(ObjectState object) {
    return Kind.REFERENCE_GRANT.is(object.getId()) && object.getSpec() instanceof GrantSpec grant
        ? Optional.ofNullable(grant.getAnnotations().get(ANNOTATION))
        : Optional.empty();
  }
}
