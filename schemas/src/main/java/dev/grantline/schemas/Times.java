package dev.grantline.schemas;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Parses times and durations as people type them. */
public final class Times {
  private static final Pattern AGO = Pattern.compile("-?((\\d{1,9})\\s*(ms|[smhdw])\\s*)+(ago)?");
  private static final Pattern AMOUNT = Pattern.compile("(\\d+)\\s*(ms|[smhdw])");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms",
          Duration.ofMillis(1),
          "s",
          Duration.ofSeconds(1),
          "m",
          Duration.ofMinutes(1),
          "h",
          Duration.ofHours(1),
          "d",
          Duration.ofDays(1),
          "w",
          Duration.ofDays(7));
  private static final int LONGEST = 80;

  private static final DateTimeFormatter DATE_AND_TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("uuuu-MM-dd[['T'][ ]H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .optionalEnd()
          .appendPattern("][ ][XXX][XX][X][VV]]")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Times() {}

  /**
   * Reads RFC 3339, a date, a date and time with a space, a time ago such as {@code 2h}, or {@code
   * now}. A date means its first instant.
   *
   * @param zone for a time that names none
   */
  public static Instant instant(String typed, Instant now, ZoneId zone) {
    String text = typed.strip();
    if (text.equalsIgnoreCase("now")) {
      return now;
    }
    try {
      if (isDuration(text)) {
        return now.minus(duration(text));
      }
      var parsed = DATE_AND_TIME.parse(text);
      LocalDateTime local = LocalDateTime.from(parsed);
      ZoneId named = parsed.query(TemporalQueries.zone());
      if (named == null && zone.getRules().getValidOffsets(local).size() != 1) {
        throw new Problem(
            "The clocks in %s changed around \"%s\", so it names no one instant. Add an offset, such as Z or +01:00."
                .formatted(zone, text));
      }
      return Instant.ofEpochMilli(
          local.atZone(named != null ? named : zone).toInstant().toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      throw new Problem(
          "\"%s\" is not a time. Write 2026-03-01T14:30:00Z, \"2026-03-01 14:30\", 2026-03-01, a time ago such as 2h or 90d, or now."
              .formatted(Ascii.truncate(typed, LONGEST, "...")),
          e);
    }
  }

  /** Reads {@code 90d}, {@code 1h30m} and the like. */
  public static Duration duration(String typed) {
    if (!isDuration(typed.strip())) {
      throw new Problem(
          "\"%s\" is not a duration. Write it like 45s, 30m, 12h, 90d or 1h30m."
              .formatted(Ascii.truncate(typed, LONGEST, "...")));
    }
    return AMOUNT
        .matcher(typed)
        .results()
        .map(
            amount ->
                requireNonNull(UNITS.get(amount.group(2)))
                    .multipliedBy(Long.parseLong(amount.group(1))))
        .reduce(Duration.ZERO, Duration::plus);
  }

  private static boolean isDuration(String text) {
    return text.length() <= LONGEST && AGO.matcher(text).matches();
  }
}
