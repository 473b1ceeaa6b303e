package dev.grantline.gate.migrate;

import static java.util.stream.Collectors.joining;

import dev.grantline.kube.ReferenceField;
import dev.grantline.rules.Link;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The patch that gives a stored reference back the namespace that an upgrade took from it.
 *
 * @param to the namespace is the one to restore
 * @param certain false if someone may have made the reference local on purpose
 */
public record Repair(String cluster, ObjectId object, ObjectId to, String patch, boolean certain) {
  private static final Pattern SHELL_WORD = Pattern.compile("[\\w@%+=:,./-]+");

  /**
   * An object as the log had it for a while.
   *
   * @param inSnapshot whether it was found after a gap, such as the restart of an upgrade
   */
  public record Version(ObjectState state, boolean inSnapshot) {}

  /** The repair of an object that exists, if it needs one. Its versions are given oldest first. */
  public static Optional<Repair> of(String cluster, List<Version> versions) {
    ObjectState now = versions.get(versions.size() - 1).state;
    Kind kind = Kind.of(now.getId()).orElseThrow();
    ReferenceField field =
        ReferenceField.of(kind).stream()
            .filter(one -> one.flatNamespace() != null)
            .findAny()
            .orElse(null);
    if (field == null) {
      return Optional.empty();
    }
    int lost = versions.size();
    while (lost > 0 && spelling(versions.get(lost - 1).state, field) == Spelling.OMITTED) {
      lost--;
    }
    if (lost == 0 || lost == versions.size()) {
      return Optional.empty();
    }
    ObjectState before = versions.get(lost - 1).state;
    Version after = versions.get(lost);
    ObjectId was = Link.of(before, field.to()).to();
    if (spelling(before, field) != Spelling.FLAT
        || was.getNamespace().equals(now.getId().getNamespace())) {
      return Optional.empty();
    }
    // An edit raises the generation, and an upgrade does not. A binding's also moves with its
    // status.
    boolean certain =
        before.getUid().equals(now.getUid())
            && Link.of(after.state, field.to()).to().getName().equals(was.getName())
            && (after.state.getGeneration() == before.getGeneration()
                || (kind.isBinding() && after.inSnapshot));
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    patch.putObject("spec").putObject(field.field()).put("namespace", was.getNamespace());
    ObjectId to = field.to().id(was.getNamespace(), Link.of(now, field.to()).to().getName());
    return Optional.of(new Repair(cluster, now.getId(), to, patch.toString(), certain));
  }

  /** One line for a POSIX shell. It is a comment unless the repair is certain. */
  public String command() {
    String command =
        Stream.of(
                "kubectl",
                "--context=" + cluster,
                "--namespace=" + object.getNamespace(),
                "patch",
                Kind.of(object).orElseThrow().plural() + "." + Kind.GROUP + "/" + object.getName(),
                "--type=merge",
                "--patch",
                patch)
            .map(Names::inert)
            .map(Repair::quoted)
            .collect(joining(" "));
    return certain ? command : "# " + command;
  }

  private static String quoted(String word) {
    return SHELL_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static Spelling spelling(ObjectState object, ReferenceField field) {
    return object.getReferences().stream()
        .filter(reference -> field.to().is(reference.getTo()))
        .map(Reference::getSpelling)
        .findAny()
        .orElse(Spelling.OMITTED);
  }
}
