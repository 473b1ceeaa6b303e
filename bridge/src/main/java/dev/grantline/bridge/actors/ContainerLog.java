package dev.grantline.bridge.actors;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Gives back the lines that a container printed, from a plain log, the output of {@code kubectl
 * logs}, or the file of a container runtime. A runtime stores a long line in several parts.
 */
final class ContainerLog {
  /**
   * One line.
   *
   * @param number that of the file's line with its first part
   */
  record Line(String text, long number, boolean isLast) {}

  /**
   * Only these prefixes are taken off, so text that a log line quotes is never taken for a line.
   */
  private static final Pattern PREFIX =
      Pattern.compile(
          "\uFEFF?(?:\\[pod/\\S+] )?(?:\\d{4}-\\d\\d-\\d\\dT\\S+ (?:(stdout|stderr) ([FP])\\S* ?)?)?");

  private static final String DOCKER = "{\"log\":";

  private final BufferedReader lines;
  private final Map<String, StringBuilder> unfinished = new TreeMap<>();
  private final Map<String, Long> begun = new HashMap<>();
  private final Consumer<Line> whole;

  private ContainerLog(Reader text, Consumer<Line> whole) {
    this.lines = new BufferedReader(text);
    this.whole = whole;
  }

  static void read(Reader text, Consumer<Line> lines) throws IOException {
    new ContainerLog(text, lines).read();
  }

  private void read() throws IOException {
    String line = lines.readLine();
    for (long number = 1; line != null; number++) {
      String next = lines.readLine();
      unwrap(line, number, next == null);
      line = next;
    }
    unfinished.forEach(
        (stream, text) ->
            whole.accept(new Line(text.toString(), requireNonNull(begun.get(stream)), true)));
  }

  private void unwrap(String line, long number, boolean isLast) {
    Matcher prefix = PREFIX.matcher(line);
    String rest = prefix.lookingAt() ? line.substring(prefix.end()) : line;
    String stream = Strings.nullToEmpty(prefix.group(1));
    boolean ends = !"P".equals(prefix.group(2));
    if (prefix.end() == 0 && line.startsWith(DOCKER)) {
      try {
        JsonNode entry = JsonMapper.shared().readTree(line);
        rest = entry.path("log").asString("");
        stream = entry.path("stream").asString("");
        ends = rest.endsWith("\n");
      } catch (JacksonException cutOff) {
        // It is judged like any other line that is not whole JSON.
      }
    }
    unfinished.computeIfAbsent(stream, first -> new StringBuilder()).append(rest);
    begun.putIfAbsent(stream, number);
    if (ends) {
      String text = requireNonNull(unfinished.remove(stream)).toString();
      whole.accept(new Line(text.strip(), requireNonNull(begun.remove(stream)), isLast));
    }
  }
}
