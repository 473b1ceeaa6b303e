package dev.grantline.kube;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** Makes named daemon threads, and holds the pool that all clusters share. */
public final class Threads {
  /** For short tasks that may block. It grows as needed, so no cluster waits for another. */
  public static final ExecutorService SHARED = Executors.newCachedThreadPool(named("task"));

  private Threads() {}

  public static ThreadFactory named(String name) {
    return new ThreadFactoryBuilder()
        .setDaemon(true)
        .setNameFormat(name.replace("%", "%%") + "-%d")
        .build();
  }
}
