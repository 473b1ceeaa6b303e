package dev.grantline.audit.question;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.Window;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.Times;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters of one audit query, as text under the names of the command line's flags. */
public final class Terms {
  private final ListMultimap<String, String> given = LinkedListMultimap.create();
  private final Instant now;

  /** Times such as {@code 2h} count back from {@code now}. */
  public Terms(Instant now) {
    this.now = now;
  }

  /** Adds a value, or each of several. Null adds none. */
  @CanIgnoreReturnValue
  public Terms with(String name, @Nullable Object value) {
    if (value instanceof Collection<?> values) {
      values.forEach(one -> with(name, one));
    } else if (value != null) {
      given.put(name, value.toString());
    }
    return this;
  }

  public List<Map.Entry<String, String>> entries() {
    return List.copyOf(given.entries());
  }

  public Instant now() {
    return now;
  }

  public @Nullable String text(String name) {
    List<String> values = given.get(name);
    if (values.size() > 1) {
      throw new Problem("%s is given %d times. Give it once.".formatted(name, values.size()));
    }
    return values.isEmpty() ? null : values.get(0);
  }

  public String required(String name) {
    String text = text(name);
    if (text == null) {
      throw new Problem("This question needs the parameter \"%s\". Add it.".formatted(name));
    }
    return text;
  }

  /** Null if it is not given. */
  public @Nullable String oneOf(String name, List<String> allowed) {
    String text = text(name);
    if (text != null && !allowed.contains(text)) {
      throw new Problem(
          "%s is one of %s, not \"%s\".".formatted(name, String.join(", ", allowed), text));
    }
    return text;
  }

  boolean newestFirst() {
    return "newest".equals(oneOf("order", List.of("oldest", "newest")));
  }

  /** Empty for all. */
  public List<String> clusters() {
    return given.get("cluster").stream()
        .flatMap(Splitter.on(',')::splitToStream)
        .distinct()
        .toList();
  }

  /** The default unless "api" names some. */
  public Set<ApiFamily> families() {
    Set<ApiFamily> families = EnumSet.noneOf(ApiFamily.class);
    for (String name : given.get("api")) {
      families.add(
          ApiFamily.ALL.stream()
              .filter(family -> family.name().equalsIgnoreCase(name))
              .findAny()
              .orElseThrow(
                  () -> new Problem("api takes solar or gateway, not \"%s\".".formatted(name))));
    }
    return families.isEmpty() ? ApiFamily.DEFAULT : families;
  }

  public Filter filter() {
    return Filter.of(clusters(), text("namespace"), text("kind"), text("object"), text("grant"));
  }

  /** For a question about one object, whose namespace and name are no filter. */
  Filter scope() {
    return new Filter(clusters(), null, null, null, text("grant"));
  }

  Terms requireObject() {
    object();
    return this;
  }

  ObjectId object() {
    String object = required("object");
    List<String> parts = Splitter.on('/').splitToList(object);
    if (parts.size() < 2 || parts.size() > 3 || parts.contains("")) {
      throw new Problem(
          "Name the object as KIND/NAME or KIND/NAMESPACE/NAME, such as Target/edge, not \"%s\"."
              .formatted(object));
    }
    Kind kind = Kind.require(parts.get(0));
    String namespace = text("namespace");
    if (parts.size() == 2) {
      return kind.id(required("namespace"), parts.get(1));
    }
    if (namespace != null && !namespace.equals(parts.get(1))) {
      throw new Problem(
          "%s is not in the namespace %s. Give the namespace once.".formatted(object, namespace));
    }
    return kind.id(parts.get(1), parts.get(2));
  }

  public ZoneId zone() {
    String zone = text("zone");
    try {
      return zone == null ? ZoneOffset.UTC : ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw new Problem(
          "\"%s\" is not a time zone. Write it like Europe/Berlin or UTC.".formatted(zone), e);
    }
  }

  public @Nullable Instant time(String name) {
    String text = text(name);
    return text == null ? null : Times.instant(text, now, zone());
  }

  Window instant() {
    return Window.at(time("at"), now);
  }

  /** The whole log, unless the terms say less. */
  Window range() {
    Instant start = time("since");
    // A range that starts in the future must be checked for gaps that far, or it would show none.
    return Window.between(start, time("until"), start == null ? now : Comparators.max(start, now));
  }

  Window instantOrRange() {
    if (text("since") == null && text("until") == null) {
      return instant();
    }
    if (text("at") != null) {
      throw new Problem("Give either --at, or --since and --until.");
    }
    return range();
  }

  /** The length up to which a gap does not count against removing an unused permission. */
  Duration ignoredGaps() {
    String length = text("ignore-gaps");
    return length == null ? Duration.ZERO : Times.duration(length);
  }

  /** Now, or the period that leads up to now. */
  Window recently() {
    String period = text("for");
    return period == null
        ? Window.at(null, now)
        : Window.between(now.minus(Times.duration(period)), null, now);
  }
}
