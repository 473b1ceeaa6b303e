package dev.grantline.rules;

import static dev.grantline.rules.Selectors.quote;
import static dev.grantline.schemas.Names.PLACEHOLDER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Selector;
import dev.grantline.schemas.avro.TemplateGrant;
import dev.grantline.schemas.avro.TemplateRoleBinding;
import dev.grantline.schemas.avro.TemplateSpec;
import dev.grantline.schemas.internal.LargeObjectParts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Validates a GrantTemplate. Its CRD checks most of this, but a CRD can be edited. */
public final class TemplateFlaws {
  private static final int LONGEST_LABEL = 63;
  private static final int LONGEST_NAME = 253;
  private static final List<String> BROAD_GROUPS =
      List.of(
          "system:authenticated",
          "system:unauthenticated",
          "system:serviceaccounts",
          "system:masters");

  /** A template is checked once, and not for each tenant. Weak keys compare by identity. */
  private static final LoadingCache<ObjectState, Optional<String>> CHECKED =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(TemplateFlaws::check));

  private final List<String> flaws = new ArrayList<>();
  private final Set<List<String>> yielded = new HashSet<>();

  private TemplateFlaws() {}

  public static Optional<String> first(ObjectState template) {
    return CHECKED.getUnchecked(template);
  }

  private static Optional<String> check(ObjectState template) {
    TemplateSpec spec = Templates.spec(template);
    if (spec.getMalformed() != null) {
      return Optional.of(spec.getMalformed());
    }
    TemplateFlaws found = new TemplateFlaws();
    if (template.getId().getName().length() > LONGEST_LABEL) {
      found.add("its name goes into a label, and so takes at most 63 characters");
    }
    spec.getNames().forEach(found::checkChoice);
    Optional.ofNullable(spec.getSelector()).ifPresent(found::checkSelector);
    spec.getGrants().forEach(found::checkGrant);
    spec.getRoleBindings().forEach(found::checkRoleBinding);
    return found.flaws.stream().findFirst();
  }

  private void checkChoice(String pattern) {
    if (pattern.equals("*")) {
      add("tenants.names has a bare *, which would choose every namespace");
    } else if (pattern.startsWith(Templates.RESERVED)) {
      add("tenants.names has " + quote(pattern) + ", but kube-* namespaces cannot be tenants");
    } else if (!Names.isNamespace(pattern.replaceFirst("\\*$", "a"))) {
      add(
          "tenants.names has "
              + quote(pattern)
              + ", which is no name and no prefix such as team-*");
    }
  }

  private void checkSelector(Selector selector) {
    Selectors.flaw(selector).ifPresent(flaw -> add("tenants.selector is invalid: " + flaw));
    if (selector.getRequirements().isEmpty()) {
      add("tenants.selector is empty, which would choose every namespace");
    }
  }

  private void checkGrant(TemplateGrant grant) {
    String it = "the grant " + quote(grant.getName());
    checkName(it, Kind.REFERENCE_GRANT, grant.getNamespace(), grant.getName());
    checkNamespace(it, grant.getNamespace());
    if (grant.getNamespace().startsWith(Templates.RESERVED)) {
      add(it + " is in a kube-* namespace");
    }
    if (!(grant.getNamespace() + "/" + grant.getName()).contains(PLACEHOLDER)) {
      add(it + " is in a namespace that all tenants share, so its name needs " + PLACEHOLDER);
    }
    if (grant.getFrom().isEmpty() || grant.getTo().isEmpty()) {
      add(it + " needs at least one from entry and one to entry");
    }
    if (longestSize(grant) > LargeObjectParts.MAX_VALUE_BYTES) {
      add(it + " is too large to be generated; split it into several");
    }
    for (GrantFrom from : grant.getFrom()) {
      checkKind(it, from.getGroup(), from.getKind());
      checkNamespace("a from entry of " + it, from.getNamespace());
    }
    grant.getTo().forEach(to -> checkKind(it, to.getGroup(), to.getKind()));
  }

  /** About the bytes of the grant's desired state, for a tenant with the longest name. */
  private static long longestSize(TemplateGrant grant) {
    String tenant = "a".repeat(LONGEST_LABEL);
    return Stream.concat(
            grant.getFrom().stream()
                .flatMap(
                    from ->
                        Stream.of(
                            from.getGroup(),
                            from.getKind(),
                            Templates.fill(from.getNamespace(), tenant))),
            grant.getTo().stream().flatMap(to -> Stream.of(to.getGroup(), to.getKind())))
        .mapToLong(text -> text.getBytes(UTF_8).length + 2)
        .sum();
  }

  /** A misspelt kind would revoke what the entry allowed, for every tenant at once. */
  private void checkKind(String it, String group, String kind) {
    if (group.equals(Kind.GROUP) || Kind.named(kind).isPresent()) {
      NearMisses.deadEntry(group, kind).ifPresent(flaw -> add(it + " " + flaw));
    }
  }

  private void checkNamespace(String it, String pattern) {
    if (!Names.isNamespace(Templates.fill(pattern, "a"))) {
      add("%s has the namespace %s, which is not a valid name".formatted(it, quote(pattern)));
    }
  }

  private void checkName(String it, Kind kind, String namespace, String pattern) {
    String longest = Templates.fill(pattern, "a".repeat(LONGEST_LABEL));
    if (longest.length() > LONGEST_NAME || !Selectors.SUBDOMAIN.matcher(longest).matches()) {
      add(
          "%s needs a name that is valid for any tenant; the only placeholder is %s"
              .formatted(it, PLACEHOLDER));
    }
    if (!yielded.add(List.of(kind.toString(), namespace, pattern))) {
      add(it + " is there twice");
    }
  }

  private void checkRoleBinding(TemplateRoleBinding binding) {
    String it = "the role binding " + quote(binding.getName());
    checkName(it, Kind.ROLE_BINDING, PLACEHOLDER, binding.getName());
    if (binding.getClusterRole().isEmpty()) {
      add(it + " needs a clusterRole");
    }
    // A tenant's namespace becomes part of the group, so no name may yield a broad group.
    Pattern groups =
        Pattern.compile(
            Splitter.on(PLACEHOLDER)
                .splitToStream(binding.getGroup())
                .map(Pattern::quote)
                .collect(joining("[^:]+")));
    BROAD_GROUPS.stream()
        .filter(groups.asMatchPredicate())
        .forEach(broad -> add("%s could bind %s, which is refused".formatted(it, broad)));
    if (!binding.getGroup().contains(PLACEHOLDER)
        || Templates.fill(binding.getGroup(), "a").contains("${")) {
      add("%s needs a group with %s in it, and no other placeholder".formatted(it, PLACEHOLDER));
    }
  }

  private void add(String flaw) {
    flaws.add(flaw);
  }
}
