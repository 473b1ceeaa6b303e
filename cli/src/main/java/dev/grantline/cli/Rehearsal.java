package dev.grantline.cli;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.util.regex.Pattern;

/** Loads what short commands need, for the launcher to save as a class archive. Needs no server. */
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
    ClassPath.from(Rehearsal.class.getClassLoader()).getAllClasses().stream()
        .filter(found -> NEEDED.matcher(found.getName()).matches())
        .filter(found -> !UNUSED.matcher(found.getName()).find())
        .forEach(
            found -> {
              var unused = found.load();
            });
  }
}
