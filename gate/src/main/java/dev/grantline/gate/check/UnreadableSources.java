package dev.grantline.gate.check;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.source.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Decides which unreadable sources block a change. A source that the change breaks keeps its
 * objects from the base, as its cluster would, so the report shows the cause and not its effects.
 */
final class UnreadableSources {
  /** A failure without its file, by which it is recognised after the file has moved. */
  private record Symptom(int line, String reason) {
    static Symptom of(Reading.Failure failure) {
      return new Symptom(failure.place().line(), failure.reason());
    }
  }

  private UnreadableSources() {}

  /** Reports each failure in one of the two lists, and returns the readings that take effect. */
  static List<Reading> judge(
      List<Reading> base,
      List<Reading> readings,
      List<Finding> findings,
      List<NotCovered> notCovered) {
    List<Reading> effective = new ArrayList<>(readings);
    Set<Reading.Key> readNow = keys(readings, false);
    Set<Reading.Key> failedBefore = keys(base, true);
    Set<Reading.Key> failsNow = keys(readings, true);
    Multiset<Symptom> moved = HashMultiset.create();
    ListMultimap<String, Reading> gone = ArrayListMultimap.create();
    for (Reading reading : base) {
      Reading.Failure failure = reading.failure();
      if (failure == null && !readNow.contains(reading.key())) {
        gone.put(reading.key().source(), reading);
      } else if (failure != null && readNow.contains(reading.key())) {
        notCovered.add(
            new NotCovered(
                failure.place().inBase(),
                "could not be read, so what it holds now counts as new, and what it has lost is unknown"));
      } else if (failure != null && !failsNow.contains(reading.key())) {
        moved.add(Symptom.of(failure));
      }
    }
    for (Reading reading : readings) {
      Reading.Failure failure = reading.failure();
      if (failure != null) {
        boolean isNew = !failedBefore.contains(reading.key());
        List<Reading> worked =
            gone.get(reading.key().source()).stream()
                .filter(old -> isNew && reading.key().includes(old.key()))
                .toList();
        effective.addAll(worked);
        if (worked.stream().anyMatch(UnreadableSources::matters)
            || (isNew && failure.mistake() && !moved.remove(Symptom.of(failure)))) {
          String message = failure.place().file() + ": " + failure.reason();
          findings.add(Finding.of(FindingType.UNREADABLE, "", failure.place(), message));
        } else {
          notCovered.add(new NotCovered(failure.place(), failure.reason()));
        }
      }
    }
    Set<Place> reported = findings.stream().map(Finding::place).collect(toSet());
    notCovered.removeIf(uncovered -> reported.contains(uncovered.place()));
    return effective;
  }

  /** False for an undeclared file that held no object, such as a tsconfig.json. */
  private static boolean matters(Reading reading) {
    return !reading.key().source().isEmpty()
        || reading.rendered()
        || !reading.manifests().isEmpty();
  }

  private static Set<Reading.Key> keys(List<Reading> readings, boolean failed) {
    return readings.stream()
        .filter(reading -> (reading.failure() != null) == failed)
        .map(Reading::key)
        .collect(toSet());
  }
}
