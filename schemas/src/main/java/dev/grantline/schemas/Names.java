package dev.grantline.schemas;

import static java.util.stream.Collectors.joining;

import dev.grantline.schemas.avro.ObjectId;
import java.util.Collection;
import java.util.regex.Pattern;

/** Grantline's label keys, checks on names, and the way that messages name an object. */
public final class Names {
  /** The label that marks what Grantline created. */
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  public static final String GRANTLINE = "grantline";

  /** With {@link #TENANT}, the labels that make an object a GrantTemplate's. */
  public static final String TEMPLATE = "grantline.dev/template";

  public static final String TENANT = "grantline.dev/tenant";

  /** Tells the tenant's namespace from a later one of the same name. */
  public static final String TENANT_UID = "grantline.dev/tenant-uid";

  /** A namespace accepts generated grants while this label of its is "true". */
  public static final String CONSENT = "grantline.dev/accept-generated-grants";

  /** Stands for the tenant in a GrantTemplate. */
  public static final String PLACEHOLDER = "${tenant}";

  private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

  private static final Pattern KIND = Pattern.compile("[a-zA-Z][-a-zA-Z0-9]{0,62}");
  private static final Pattern GROUP = Pattern.compile("[-.a-z0-9]{0,253}");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  private static final int LONGEST_CLUSTER = 253;

  private Names() {}

  public static boolean isNamespace(String text) {
    return DNS_LABEL.matcher(text).matches();
  }

  /** Whether some API server could serve such a kind. The core group is empty. */
  public static boolean isKind(String group, String kind) {
    return KIND.matcher(kind).matches() && GROUP.matcher(group).matches();
  }

  /** Checks a cluster's name. Any kubeconfig context's name is valid, an ARN included. */
  public static String requireCluster(String name) {
    if (name.isBlank()
        || name.length() > LONGEST_CLUSTER
        || name.chars().anyMatch(Character::isISOControl)) {
      throw new Problem(
          "A cluster's name takes 1 to %d printable characters. Choose one with --cluster."
              .formatted(LONGEST_CLUSTER));
    }
    return name;
  }

  /** Rejects unknown names, so that a typo in a filter does not read as an empty answer. */
  public static void requireKnownClusters(Collection<String> asked, Collection<String> known) {
    for (String name : asked) {
      if (!known.contains(name)) {
        throw new Problem(
            "The log has no cluster \"%s\". It has: %s."
                .formatted(
                    name,
                    known.isEmpty()
                        ? "none"
                        : known.stream().sorted().limit(20).collect(joining(", "))));
      }
    }
  }

  /** The same text on one line, with control characters written as escapes. */
  public static String inert(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(control -> "\\\\u%04x".formatted(control.group().codePointAt(0)));
  }

  /** As in {@code Release provider/app}. */
  public static String describe(ObjectId id) {
    return id.getKind()
        + " "
        + (id.getNamespace().isEmpty() ? "" : id.getNamespace() + "/")
        + id.getName();
  }
}
