package dev.grantline.cli;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.util.regex.Pattern;

/** Loads the classes of short commands, so that the launcher can save a class data archive. */
public final class Rehearsal {
  private static final Pattern NEEDED =
      Pattern.compile(
          "dev\\.grantline\\.(audit\\.(model|query|question|explain|evidence)|bridge|rules|schemas)\\..*"
              + "|org\\.apache\\.kafka\\.(clients|common\\.(errors|message|metrics|network|protocol|record|requests|utils))\\..*"
              + "|org\\.apache\\.avro\\.(file|generic|io|specific)\\..*|org\\.sqlite\\..*");

  /** Half of Kafka's classes, which would only make the first start slower. */
  private static final Pattern UNUSED =
      Pattern.compile(
          "JsonConverter|Share|Streams|Async|Mock|\\.events\\.|\\.admin\\.(?!KafkaAdminClient|internals)");

  private Rehearsal() {}

  /** Takes a folder of manifests. */
  public static void main(String[] args) throws IOException {
    Grantline.commandLine().execute("lint", args[0]);
    for (var found : ClassPath.from(Rehearsal.class.getClassLoader()).getAllClasses()) {
      if (NEEDED.matcher(found.getName()).matches() && !UNUSED.matcher(found.getName()).find()) {
        var unused = found.load();
      }
    }
  }
}
