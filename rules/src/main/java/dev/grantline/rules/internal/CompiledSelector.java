package dev.grantline.rules.internal;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Selector;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A label selector with its terms merged by label key. Matching costs the smaller of the selector
 * and the labels, so a huge selector is cheap against ordinary Targets, and the other way round.
 */
public final class CompiledSelector {
  private static final int CACHED_TERMS_AND_VALUES = 500_000;

  /** Weak keys compare by identity, so a lookup does not walk the selector. */
  private static final LoadingCache<Selector, CompiledSelector> CACHE =
      CacheBuilder.newBuilder()
          .weakKeys()
          .concurrencyLevel(1)
          .maximumWeight(CACHED_TERMS_AND_VALUES)
          .<Selector, CompiledSelector>weigher((selector, compiled) -> compiled.size)
          .build(CacheLoader.from(CompiledSelector::new));

  /** All that the terms ask of one label. */
  private static final class Constraint {
    boolean required;
    boolean forbidden;
    @Nullable Set<String> allowed;
    Set<String> excluded = Set.of();

    boolean accepts(@Nullable String value) {
      return value == null
          ? !required
          : !forbidden && !excluded.contains(value) && (allowed == null || allowed.contains(value));
    }
  }

  private final Map<String, Constraint> constraints = new LinkedHashMap<>();
  private final long requiredLabels;
  private int size = 1;

  private CompiledSelector(Selector selector) {
    selector.getRequirements().forEach(this::add);
    requiredLabels = constraints.values().stream().filter(each -> each.required).count();
  }

  public static CompiledSelector of(Selector selector) {
    return CACHE.getUnchecked(selector);
  }

  private void add(Requirement term) {
    size += 1 + term.getValues().size();
    Constraint constraint = constraints.computeIfAbsent(term.getKey(), key -> new Constraint());
    switch (term.getOperator()) {
      case "In" -> {
        Set<String> values = new HashSet<>(term.getValues());
        if (constraint.allowed != null) {
          values.retainAll(constraint.allowed);
        }
        constraint.allowed = values;
        constraint.required = true;
      }
      case "NotIn" -> {
        if (constraint.excluded.isEmpty()) {
          constraint.excluded = new HashSet<>();
        }
        constraint.excluded.addAll(term.getValues());
      }
      case "Exists" -> constraint.required = true;
      default -> constraint.forbidden = true;
    }
  }

  public boolean matches(Map<String, String> labels) {
    if (constraints.size() <= labels.size()) {
      return constraints.entrySet().stream()
          .allMatch(each -> each.getValue().accepts(labels.get(each.getKey())));
    }
    long found = 0;
    for (Map.Entry<String, String> label : labels.entrySet()) {
      Constraint constraint = constraints.get(label.getKey());
      if (constraint != null) {
        if (!constraint.accepts(label.getValue())) {
          return false;
        }
        found += constraint.required ? 1 : 0;
      }
    }
    return found == requiredLabels;
  }

  /** A label that every match has, with the values that it may have; null for any value. */
  public record RequiredLabel(String key, @Nullable Set<String> values) {}

  public Stream<RequiredLabel> requiredLabels() {
    return constraints.entrySet().stream()
        .filter(each -> each.getValue().required)
        .map(each -> new RequiredLabel(each.getKey(), each.getValue().allowed));
  }
}
