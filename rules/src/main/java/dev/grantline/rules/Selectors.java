package dev.grantline.rules;

import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.grantline.rules.internal.CompiledSelector;
import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Validates Kubernetes label selectors, and matches them against labels. */
public final class Selectors {
  private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final String DNS_PART = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final Pattern KEY =
      Pattern.compile("((?=[^/]{1,253}/)%s(\\.%s)*/)?%s".formatted(DNS_PART, DNS_PART, NAME));
  static final Pattern SUBDOMAIN = Pattern.compile("%s(\\.%s)*".formatted(DNS_PART, DNS_PART));
  private static final Pattern VALUE = Pattern.compile("(%s)?".formatted(NAME));
  private static final int QUOTED_LENGTH = 80;

  /** A selector is checked once, and not for each Target. Weak keys compare by identity. */
  private static final LoadingCache<Selector, Optional<String>> CHECKED =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Selectors::check));

  private Selectors() {}

  /** Why Kubernetes would reject a selector, if it would. */
  public static Optional<String> flaw(Selector selector) {
    return CHECKED.getUnchecked(selector);
  }

  private static Optional<String> check(Selector selector) {
    if (selector.getMalformed() != null) {
      return Optional.of(selector.getMalformed());
    }
    return selector.getRequirements().stream()
        .flatMap(requirement -> flaw(requirement).stream())
        .findFirst();
  }

  private static Optional<String> flaw(Requirement requirement) {
    String key = quote(requirement.getKey());
    if (!KEY.matcher(requirement.getKey()).matches()) {
      return Optional.of(key + " is not a valid label key");
    }
    String operator = requirement.getOperator();
    List<String> values = requirement.getValues();
    return switch (operator) {
      case "In", "NotIn" ->
          values.isEmpty()
              ? Optional.of("%s on %s needs at least one value".formatted(operator, key))
              : values.stream()
                  .filter(value -> !VALUE.matcher(value).matches())
                  .findFirst()
                  .map(value -> quote(value) + " is not a valid label value");
      case "Exists", "DoesNotExist" ->
          values.isEmpty()
              ? Optional.empty()
              : Optional.of("%s on %s takes no values".formatted(operator, key));
      default -> Optional.of(quote(operator) + " is not one of In, NotIn, Exists and DoesNotExist");
    };
  }

  /** Whether a selector without a flaw matches. */
  public static boolean matches(Selector selector, Map<String, String> labels) {
    return CompiledSelector.of(selector).matches(labels);
  }

  static String quote(String text) {
    return '"' + Ascii.truncate(text, QUOTED_LENGTH, "...") + '"';
  }
}
