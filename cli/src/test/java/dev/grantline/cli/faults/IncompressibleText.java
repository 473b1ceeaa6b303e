package dev.grantline.cli.faults;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Seeded text and JSON that do not compress. */
record IncompressibleText(Random random) {
  /** More than a Kafka record holds, and a little less than etcd stores. */
  static final int HUGE = 1_400_000;

  private static final String LOWER = "abcdefghijklmnopqrstuvwxyz0123456789";
  private static final String MIXED = LOWER + "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

  /** Fit for a namespace, if it is short enough. */
  String name(int length) {
    return from(LOWER, length);
  }

  String text(int length) {
    return from(MIXED, length);
  }

  /** The longest key that a label may have. */
  String labelKey() {
    return String.join(".", name(63), name(63), name(63), name(61)) + "/" + text(63);
  }

  /** JSON of some depth, in which each level is a map or a list. */
  String nested(int depth) {
    StringBuilder opening = new StringBuilder("{\"a\":");
    StringBuilder closing = new StringBuilder("}");
    for (int level = 1; level < depth; level++) {
      boolean map = random.nextBoolean();
      opening.append(map ? "{\"a\":" : "[");
      closing.append(map ? '}' : ']');
    }
    return opening + "1" + closing.reverse();
  }

  static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(joining(",", "[", "]"));
  }

  static String map(int size, IntFunction<String> entry) {
    return IntStream.range(0, size).mapToObj(entry).collect(joining(",", "{", "}"));
  }

  private String from(String alphabet, int length) {
    StringBuilder text = new StringBuilder(length);
    random.ints(length, 0, alphabet.length()).forEach(n -> text.append(alphabet.charAt(n)));
    return text.toString();
  }
}
