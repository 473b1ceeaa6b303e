package dev.grantline.kube.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ToEntries;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes a ReferenceGrant as YAML that {@code kubectl apply} takes. */
public final class GrantManifest {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][A-Za-z0-9./-]*");
  // A mapper takes longer to start than a short command takes to run, and few names need one.
  private static final Supplier<JsonMapper> QUOTES =
      Suppliers.memoize(
          () -> JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build());

  private GrantManifest() {}

  /**
   * The grant that gives some permissions and nothing else. They differ only in the referrer's
   * kind.
   *
   * @param exists applying it under a name in use would replace that grant, and revoke what it
   *     allows
   */
  public static String giving(List<Permission> permissions, Predicate<ObjectId> exists) {
    return giving(permissions, "", exists);
  }

  /** The same where the names in use are not known. Only an equal grant would have its name. */
  public static String givingUnseen(List<Permission> permissions) {
    return giving(permissions, "-" + digest(permissions), id -> false);
  }

  private static String giving(
      List<Permission> permissions, String suffix, Predicate<ObjectId> exists) {
    Permission first = permissions.get(0);
    Kind grant = ApiFamily.covering(first.getFrom().getGroup()).grant();
    String name = first.getFrom().getNamespace() + "-to-" + label(first.getTo()) + suffix;
    ObjectId id = grant.id(first.getNamespace(), name);
    for (int attempt = 2; exists.test(id); attempt++) {
      id = grant.id(first.getNamespace(), name + "-" + attempt);
    }
    List<GrantFrom> from = permissions.stream().map(Permission::getFrom).toList();
    return of(id, Map.of(), new GrantSpec(from, List.of(first.getTo()), "", Map.of()));
  }

  /** A part of a grant's name that differs for each entry, as in {@code services-cards}. */
  private static String label(GrantTo entry) {
    String name = ToEntries.name(entry);
    return Kind.of(entry.getGroup(), ToEntries.kind(entry))
        .filter(kind -> name == null || Names.isNamespace(name))
        .map(kind -> kind.plural() + (name == null ? "" : "-" + name))
        .orElseGet(() -> Ascii.toLowerCase(ToEntries.kind(entry)) + "-" + digest(entry));
  }

  private static String digest(Object value) {
    return Hashes.hex(Hashes.of(value.toString().getBytes(UTF_8))).substring(0, 8);
  }

  public static String of(ObjectId id, Map<String, String> labels, GrantSpec spec) {
    ApiFamily family = ApiFamily.covering(id.getGroup());
    StringBuilder yaml = new StringBuilder("apiVersion: " + family.grant().apiVersion() + "\n");
    yaml.append("kind: " + family.grant() + "\nmetadata:\n");
    yaml.append(
        "  name: %s\n  namespace: %s\n".formatted(text(id.getName()), text(id.getNamespace())));
    map(yaml, "labels", labels);
    map(yaml, "annotations", spec.getAnnotations());
    yaml.append(spec.getFrom().isEmpty() ? "spec:\n  from: []\n" : "spec:\n  from:\n");
    for (GrantFrom from : spec.getFrom()) {
      yaml.append(entry(from.getGroup(), from.getKind()));
      yaml.append("    namespace: " + text(from.getNamespace()) + "\n");
    }
    yaml.append(spec.getTo().isEmpty() ? "  to: []\n" : "  to:\n");
    for (GrantTo to : spec.getTo()) {
      String name = family.has(ApiFamily.Trait.NAMED_GRANTS) ? ToEntries.name(to) : null;
      yaml.append(entry(to.getGroup(), name == null ? to.getKind() : ToEntries.kind(to)));
      yaml.append(name == null ? "" : "    name: " + text(name) + "\n");
    }
    return yaml.toString();
  }

  private static String entry(String group, String kind) {
    return "  - group: " + text(group) + "\n    kind: " + text(kind) + "\n";
  }

  private static void map(StringBuilder yaml, String name, Map<String, String> entries) {
    if (!entries.isEmpty()) {
      yaml.append("  " + name + ":\n");
      new TreeMap<>(entries)
          .forEach((key, value) -> yaml.append("    " + text(key) + ": " + text(value) + "\n"));
    }
  }

  /** Quotes whatever Kubernetes could read as anything but this text. */
  private static String text(String value) {
    return PLAIN.matcher(value).matches() ? value : QUOTES.get().writeValueAsString(value);
  }
}
