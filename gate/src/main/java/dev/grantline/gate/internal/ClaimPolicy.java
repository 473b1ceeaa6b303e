package dev.grantline.gate.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.source.Reading;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.rules.Templates;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.TemplateGrant;
import dev.grantline.schemas.avro.TemplateSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes the admission policy that guards who becomes a tenant, and checks one against templates.
 */
public final class ClaimPolicy {
  private static final String NAME = "grantline-claim";

  private static final List<String> ALWAYS_RESERVED =
      List.of("kube-*", "default", "grantline", "solar-system");
  private static final Pattern ENTRY = Pattern.compile("['\"]([^'\"]*)['\"]");

  private ClaimPolicy() {}

  public static boolean is(Manifest manifest) {
    return manifest.kind().equals("ValidatingAdmissionPolicy") && manifest.name().equals(NAME);
  }

  /** The templates must be valid. Their names and keys then hold nothing that needs quoting. */
  public static String yaml(List<ObjectState> templates, List<String> alsoReserved) {
    for (String name : alsoReserved) {
      if (!Names.isNamespace(name.replaceFirst("\\*$", "a"))) {
        throw new Problem(
            "--reserve: \"%s\" is no namespace, and no prefix such as infra-*.".formatted(name));
      }
    }
    Map<String, Set<String>> lists = lists(templates);
    lists.compute(
        "reservedNames",
        (key, named) ->
            ImmutableSet.copyOf(Iterables.concat(ALWAYS_RESERVED, named, alsoReserved)));
    try {
      String yaml =
          Resources.toString(Resources.getResource(ClaimPolicy.class, "claim.yaml"), UTF_8);
      for (Map.Entry<String, Set<String>> list : lists.entrySet()) {
        String literal =
            list.getValue().stream()
                .map(entry -> "'" + entry + "'")
                .collect(joining(", ", "[", "]"));
        // CEL cannot tell the type of an empty list, and no name or key is empty.
        yaml =
            yaml.replace("@" + list.getKey() + "@", list.getValue().isEmpty() ? "['']" : literal);
      }
      return yaml;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One finding for each policy among the readings that leaves something of the templates out. */
  public static List<Finding> findings(
      String cluster, List<Reading> readings, List<ObjectState> templates) {
    Map<String, Set<String>> needed =
        lists(
            templates.stream()
                .filter(template -> TemplateFlaws.first(template).isEmpty())
                .toList());
    List<Finding> findings = new ArrayList<>();
    for (Reading reading : readings) {
      if (!List.of("", cluster).contains(reading.key().cluster())) {
        continue;
      }
      for (Manifest policy : Iterables.filter(reading.manifests(), ClaimPolicy::is)) {
        List<String> lacking = new ArrayList<>();
        needed.forEach(
            (list, entries) -> {
              Set<String> listed = entriesOf(policy, list);
              entries.stream()
                  .filter(entry -> !covers(listed, entry))
                  .forEach(entry -> lacking.add(entry + " in " + list));
            });
        if (!lacking.isEmpty()) {
          String message =
              "The claim policy lacks %s, so anyone who may create a namespace could take that access. Write it again with `grantline claim-policy`."
                  .formatted(String.join(", ", lacking));
          findings.add(
              Finding.of(FindingType.CLAIM_POLICY_OUTDATED, cluster, Place.of(policy), message));
        }
      }
    }
    return findings;
  }

  private static Map<String, Set<String>> lists(List<ObjectState> templates) {
    Set<String> names = new TreeSet<>();
    Set<String> labels = new TreeSet<>();
    Set<String> reserved = new TreeSet<>();
    for (ObjectState template : templates) {
      TemplateSpec spec = Templates.spec(template);
      names.addAll(spec.getNames());
      if (spec.getSelector() != null) {
        spec.getSelector().getRequirements().forEach(term -> labels.add(term.getKey()));
      }
      for (TemplateGrant grant : spec.getGrants()) {
        reserved.add(grant.getNamespace());
        grant.getFrom().forEach(from -> reserved.add(from.getNamespace()));
      }
    }
    reserved.removeIf(namespace -> namespace.contains(Names.PLACEHOLDER));
    return new TreeMap<>(
        Map.of("tenantNames", names, "tenantLabels", labels, "reservedNames", reserved));
  }

  private static Set<String> entriesOf(Manifest policy, String list) {
    return policy
        .object()
        .at("/spec/variables")
        .valueStream()
        .filter(variable -> variable.path("name").asString("").equals(list))
        .flatMap(variable -> ENTRY.matcher(variable.path("expression").asString("")).results())
        .map(found -> found.group(1))
        .collect(toSet());
  }

  private static boolean covers(Set<String> listed, String entry) {
    return listed.contains(entry)
        || IntStream.rangeClosed(0, entry.length())
            .anyMatch(end -> listed.contains(entry.substring(0, end) + "*"));
  }
}
