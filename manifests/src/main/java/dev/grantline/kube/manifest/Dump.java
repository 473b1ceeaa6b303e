package dev.grantline.kube.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns manifests, such as a kubectl dump, into the objects that a cluster would hold. */
public final class Dump {
  private static final Logger logger = LoggerFactory.getLogger(Dump.class);

  /** The start of a SHA-256. It is small, since one is held for each object of a dump. */
  private record Fingerprint(long high, long low) {
    static Fingerprint of(byte[] bytes) {
      ByteBuffer hash = ByteBuffer.wrap(Hashes.of(bytes).bytes());
      return new Fingerprint(hash.getLong(), hash.getLong());
    }
  }

  private record Seen(long content, String file, int line) {}

  private final @Nullable String namespace;
  private final Normaliser normaliser;
  private final Set<ApiFamily> families;
  private final Set<ApiFamily> skipped = EnumSet.noneOf(ApiFamily.class);
  private final Consumer<ObjectState> objects;
  private boolean readsTenancy;
  private final Map<Fingerprint, Seen> seen = new HashMap<>();

  private Dump(
      @Nullable String namespace,
      Normaliser normaliser,
      Set<ApiFamily> families,
      Consumer<ObjectState> objects) {
    this.families = families;
    this.namespace = namespace;
    this.normaliser = normaliser;
    this.objects = objects;
  }

  /**
   * Throws, naming the file and line, on anything that a cluster could not hold.
   *
   * @param namespace for objects that name none
   */
  public static List<ObjectState> objects(
      List<Manifest> manifests, @Nullable String namespace, Normaliser normaliser) {
    List<ObjectState> objects = new ArrayList<>();
    manifests.forEach(new Dump(namespace, normaliser, ApiFamily.DEFAULT, objects::add)::add);
    return List.copyOf(objects);
  }

  /**
   * The same for files of any size, which are read one object at a time. Each object is handed over
   * once, GrantTemplates and namespaces too. An error can come after some were, so they count only
   * if this returns.
   *
   * @return the other families whose grants the files had
   */
  public static Set<ApiFamily> read(
      List<Path> paths,
      InputStream stdin,
      @Nullable String namespace,
      Normaliser normaliser,
      Set<ApiFamily> families,
      Consumer<ObjectState> objects) {
    Dump dump = new Dump(namespace, normaliser, families, objects);
    dump.readsTenancy = families.contains(ApiFamily.SOLAR);
    Manifests.stream(paths, stdin, dump::add);
    return dump.skipped;
  }

  private void add(Manifest manifest) {
    Optional<Kind> tenancy =
        Kind.TENANCY.stream().filter(each -> readsTenancy && manifest.is(each)).findAny();
    if (tenancy.isPresent() && !manifest.name().isEmpty()) {
      add(manifest, normaliser.normalise(tenancy.get(), manifest.object()));
      return;
    }
    Kind kind = Admission.kindOf(manifest, families).orElse(null);
    if (kind == null) {
      Admission.grantsFamily(manifest).ifPresent(skipped::add);
      if (families.contains(ApiFamily.SOLAR) && Admission.isOfSolarsGroup(manifest)) {
        logger.warn(
            "{}: ignoring a {}, which is not a kind that Grantline knows",
            manifest.place(),
            manifest.kind());
      }
      return;
    }
    add(manifest, normaliser.normalise(kind, Admission.placed(manifest, kind, namespace)));
  }

  /** Several files often declare one namespace, each with its own labels. The first counts. */
  private void add(Manifest manifest, ObjectState object) {
    long content = Fingerprint.of(Codec.OBJECT.encode(object)).high();
    Seen first =
        seen.putIfAbsent(
            Fingerprint.of(Keys.of(object.getId()).getBytes(UTF_8)),
            new Seen(content, manifest.file(), manifest.line()));
    if (first == null) {
      objects.accept(object);
    } else if (first.content() != content && !Kind.NAMESPACE.is(object.getId())) {
      throw new Problem(
          "%s: %s is also at %s:%d, and differs. Keep one of them."
              .formatted(
                  manifest.place(), Names.describe(object.getId()), first.file(), first.line()));
    }
  }
}
