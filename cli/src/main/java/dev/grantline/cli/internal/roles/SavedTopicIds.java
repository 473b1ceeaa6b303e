package dev.grantline.cli.internal.roles;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topics' ids as a process last knew them, so that it can report what was lost while it was
 * stopped. No repair depends on the file, so failing to read or write it stops nothing.
 */
final class SavedTopicIds {
  private static final Logger logger = LoggerFactory.getLogger(SavedTopicIds.class);

  private final Path file;
  private Map<String, String> written = Map.of();

  SavedTopicIds(Path file) {
    this.file = file;
  }

  Map<String, String> read() {
    Properties ids = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      ids.load(reader);
      return Maps.fromProperties(ids);
    } catch (IOException | IllegalArgumentException e) {
      logger.debug("Could not read {}", file, e);
      return Map.of();
    }
  }

  void write(Map<String, String> ids) {
    if (ids.equals(written)) {
      return;
    }
    written = ids;
    Properties properties = new Properties();
    properties.putAll(ids);
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    try {
      try (Writer writer = Files.newBufferedWriter(draft)) {
        properties.store(writer, null);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      logger.warn("Could not note the topics' ids in {} ({})", file, e.toString());
    }
  }
}
