package dev.grantline.bench;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Taking and printing measurements. */
final class Measurements {
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  /** Something to time. */
  interface Work {
    void run() throws Exception;
  }

  private Measurements() {}

  static double seconds(Work work) throws Exception {
    long began = System.nanoTime();
    work.run();
    return since(began);
  }

  static double since(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  static double median(int runs, Callable<Double> measurement) throws Exception {
    List<Double> values = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      values.add(measurement.call());
    }
    return Quantiles.median().compute(values);
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    await(what, Duration.ofMillis(20), condition);
  }

  static void await(String what, Duration poll, Callable<Boolean> condition) throws Exception {
    for (long began = System.nanoTime(); !condition.call(); Thread.sleep(poll.toMillis())) {
      if (since(began) > PATIENCE.toSeconds()) {
        throw new TimeoutException("waiting for " + what);
      }
    }
  }

  static void print(String what, double value, String unit) {
    System.out.printf(Locale.ROOT, "  %-62s %,12.2f %s%n", what, value, unit);
  }
}
