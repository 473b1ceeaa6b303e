package dev.grantline.rules.evaluator.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.hash.Hashing;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Selectors;
import dev.grantline.rules.internal.CompiledSelector;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the label index. A Target has one for each label, one for each label's name, and
 * {@link #ANY}. Every Target that matches a selector's term has one of the term's keys.
 */
final class LabelIndexKeys {
  private static final String ANY = Keys.of("any");

  /** Choosing among terms costs a lookup for each, so only the most selective few compete. */
  private static final int TERMS_OFFERED = 8;

  private static final int CACHED_KEYS = 600_000;

  /** A scan asks again in each slice, and an object can have 100,000 labels or values. */
  private static final LoadingCache<ObjectState, List<NavigableSet<String>>> CACHE =
      CacheBuilder.newBuilder()
          .weakKeys()
          .concurrencyLevel(1)
          .maximumWeight(CACHED_KEYS)
          .<ObjectState, List<NavigableSet<String>>>weigher(
              (object, sets) -> sets.stream().mapToInt(Set::size).sum())
          .build(
              CacheLoader.from(
                  object ->
                      Kind.TARGET.is(object.getId())
                          ? List.of(fromLabels(object.getLabels()))
                          : fromSelector(Matches.selector(object))));

  private LabelIndexKeys() {}

  static NavigableSet<String> ofTarget(@Nullable ObjectState target) {
    return target == null ? ImmutableSortedSet.of() : CACHE.getUnchecked(target).get(0);
  }

  /** Any one of these terms leads to all matches. None means that nothing can match. */
  static List<NavigableSet<String>> termsOf(@Nullable ObjectState profile) {
    return profile == null ? List.of() : CACHE.getUnchecked(profile);
  }

  private static NavigableSet<String> fromLabels(Map<String, String> labels) {
    ImmutableSortedSet.Builder<String> keys = ImmutableSortedSet.<String>naturalOrder().add(ANY);
    labels.forEach((name, value) -> keys.add(key(name)).add(key(name, value)));
    return keys.build();
  }

  private static List<NavigableSet<String>> fromSelector(Selector selector) {
    if (Selectors.flaw(selector).isPresent()) {
      return List.of();
    }
    List<NavigableSet<String>> terms =
        CompiledSelector.of(selector)
            .requiredLabels()
            .sorted(
                Comparator.comparingInt(
                    label -> label.values() == null ? Integer.MAX_VALUE : label.values().size()))
            .limit(TERMS_OFFERED)
            .map(LabelIndexKeys::fromTerm)
            .toList();
    if (terms.stream().anyMatch(Set::isEmpty)) {
      return List.of();
    }
    return terms.isEmpty() ? List.of(ImmutableSortedSet.of(ANY)) : terms;
  }

  private static NavigableSet<String> fromTerm(CompiledSelector.RequiredLabel label) {
    Set<String> values = label.values();
    return values == null
        ? ImmutableSortedSet.of(key(label.key()))
        : ImmutableSortedSet.copyOf(values.stream().map(each -> key(label.key(), each)).iterator());
  }

  /**
   * A hash keeps keys short. A collision only adds a candidate, which the selector then rejects.
   */
  private static String key(String... parts) {
    return Keys.of(Hashing.farmHashFingerprint64().hashString(Keys.of(parts), UTF_8).toString());
  }
}
