package dev.grantline.gate.report;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Something that the gate could not check, which the report lists so that a pass does not mislead.
 *
 * @param place null if it is not about a file
 * @param cause and its remedy
 */
public record NotCovered(@Nullable Place place, String cause) {
  public static final Comparator<NotCovered> ORDER =
      comparing(NotCovered::place, Comparator.nullsFirst(Comparator.<Place>naturalOrder()))
          .thenComparing(NotCovered::cause);

  NotCovered withFileNamed(UnaryOperator<String> name) {
    return place == null ? this : new NotCovered(place.renamed(name), cause);
  }

  @Override
  public String toString() {
    return place == null ? cause : place + ": " + cause;
  }
}
