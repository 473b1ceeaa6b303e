package dev.grantline.gate.check;

import dev.grantline.gate.report.Place;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import dev.grantline.kube.manifest.Outline;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.core.JsonPointer;

/**
 * Finds the line of a field. Only flawed files are read again for this, so clean ones cost nothing.
 */
public final class FieldLines {
  private final Function<String, byte[]> files;
  private final Map<String, Map<Integer, Outline>> objects = new HashMap<>();

  /** {@code files} gives a file's content, or throws a {@link ManifestProblem}. */
  public FieldLines(Function<String, byte[]> files) {
    this.files = files;
  }

  /** The field's line, or its nearest parent's if a patch or a template added the field. */
  Place of(Place object, String pointer) {
    Outline node = objects.computeIfAbsent(object.file(), this::objectsIn).get(object.line());
    int line = object.line();
    for (JsonPointer step = JsonPointer.compile(pointer);
        node != null && !step.matches();
        step = step.tail()) {
      Optional<Outline.Field> field = node.field(step.getMatchingProperty());
      List<Outline> items = node.resolved().items();
      if (field.isPresent()) {
        node = field.get().value();
        line = field.get().key().line();
      } else if (step.mayMatchElement() && step.getMatchingIndex() < items.size()) {
        node = items.get(step.getMatchingIndex());
        line = node.line();
      } else {
        break;
      }
    }
    return new Place(object.file(), line);
  }

  private Map<Integer, Outline> objectsIn(String file) {
    Map<Integer, Outline> byLine = new HashMap<>();
    try {
      byte[] content = files.apply(file);
      if (!Manifests.parse(file, new ByteArrayInputStream(content)).isEmpty()) {
        Outline.of(file, new String(content, Manifests.encodingOf(content)))
            .forEach(document -> index(document, byLine));
      }
    } catch (ManifestProblem template) {
      byLine.clear();
    }
    return byLine;
  }

  private static void index(Outline node, Map<Integer, Outline> byLine) {
    if (!node.entries().isEmpty()) {
      byLine.put(node.line(), node);
    }
    node.items().forEach(item -> index(item, byLine));
    node.field("items").ifPresent(items -> index(items.value(), byLine));
  }
}
